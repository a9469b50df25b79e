// EHPINN: V = max(A, B - z) as in EMP, with the BVP solver's equilibria in the place of rollouts.

#include <ranges>

#include <ATen/TensorOperators.h>
#include <ATen/ops/cat.h>

#include "learners/baselines/baselines.hpp"
#include "learners/emp/learner.hpp"
#include "learners/emp/solved_starts.hpp"

namespace emp {
namespace {

/// Rescales each term after `boundary`, at every step, to the size of that one.
void balance(LossGroup& group, int64_t boundary) {
  for (LossGroup::Term& residual : group.terms | std::views::drop(boundary + 1))
    residual.weight *= group.terms[boundary].weight;
  group.totals = [plain = group.totals, boundary](const Batch& batch) {
    const Tensor totals = plain(batch);
    const Tensor residuals = totals.slice(0, boundary + 1);
    return at::cat({totals.slice(0, 0, boundary + 1),
                    residuals * (totals[boundary] / (residuals + 1e-12)).detach()});
  };
}

class EhpinnLearner final : public EmpLearner {
 public:
  EhpinnLearner(const Setup& setup, const EhpinnSettings& settings)
      : EmpLearner(setup, settings.pinn, settings.data_steps), own_(settings) {}

  void train() override {
    const SolvedStarts solved(setup(), own_.pinn, own_.data_starts);
    const Batch& data = solved.rows;
    summary_["data"] = solved.summary;
    const EmpSettings& pinn = own_.pinn;
    const Schedule& schedule = pinn.training.schedule;
    pretrain();

    BatchParts parts{.rollout_states = own_.data_states, .stays_whole = own_.balances_residual};
    PinnLosses terms = losses().add_rollouts();
    TrainingStage stage{
        .name = "data",
        .schedule = {.steps = own_.data_steps,
                     .learning_rate = schedule.learning_rate,
                     .final_learning_rate = schedule.learning_rate,
                     .warmup_steps = schedule.warmup_steps},
        .networks = networks().all(),
        .minibatches =
            [&](const Batch& /*data*/) { return batches().build(networks(), parts, data); },
        .loss_group = terms.group(),
        .validate = validation()};
    trainer().run(stage);

    stage.name = "hybrid";
    stage.schedule = schedule;
    stage.schedule.window_steps = static_cast<int>(pinn.training.curriculum * schedule.steps);
    parts.interior_states = pinn.residual.enabled ? pinn.residual.states : 0;
    parts.boundary_states = pinn.residual.boundary_states;
    // The authors put the boundary condition on A and on B, and not on their maximum.
    const int64_t boundary =
        std::ssize(terms.add_boundaries(ResidualForm::per_branch).group().terms) - 1;
    if (pinn.residual.enabled) terms.add_residuals();
    stage.loss_group = terms.group();
    if (pinn.residual.enabled && own_.balances_residual) balance(stage.loss_group, boundary);
    stage.losses = own_losses(*setup().game, pinn);
    trainer().run(stage);
  }

  Json summary() const override { return summary_; }

 private:
  EhpinnSettings own_;
  Json summary_ = Json::object();
};

}  // namespace

std::unique_ptr<Learner> make_learner(const Setup& setup, const EhpinnSettings& settings) {
  return std::make_unique<EhpinnLearner>(setup, settings);
}

}  // namespace emp
