// EHPINN: V = max(A, B - z) as in EMP, with the BVP solver's equilibria in the place of rollouts.

#include <ATen/TensorOperators.h>

#include "learners/baselines/baselines.hpp"
#include "learners/emp/learner.hpp"
#include "learners/emp/loss_terms.hpp"
#include "learners/emp/solved_starts.hpp"

namespace emp {
namespace {

/// The residual, rescaled at every step to the size of B's boundary loss.
LossTerm balanced(const LossTerm& residual, const LossTerm& boundary) {
  return {residual.name, residual.weight * boundary.weight, [=](const Batch& batch) {
            const Tensor errors = residual.errors(batch);
            return errors * (boundary.errors(batch).sum() / (errors.sum() + 1e-12)).detach();
          }};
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
    TrainingStage stage{
        .name = "data",
        .schedule = {.steps = own_.data_steps,
                     .learning_rate = schedule.learning_rate,
                     .final_learning_rate = schedule.learning_rate,
                     .warmup_steps = schedule.warmup_steps},
        .networks = networks().all(),
        .minibatches =
            [&](const Batch& /*data*/) { return batches().build(networks(), parts, data); },
        .losses = rollout_losses(*setup().game, pinn, setup().floats()),
        .validate = validation()};
    trainer().run(stage);

    stage.name = "hybrid";
    stage.schedule = schedule;
    stage.schedule.window_steps = static_cast<int>(pinn.training.curriculum * schedule.steps);
    parts.interior_states = pinn.residual.enabled ? pinn.residual.states : 0;
    parts.boundary_states = pinn.residual.boundary_states;
    // The authors put the boundary condition on A and on B, and not on their maximum.
    EmpSettings by_branch = pinn;
    by_branch.residual.form = ResidualForm::per_branch;
    const std::vector<LossTerm> boundaries = boundary_losses(by_branch);
    stage.add(boundaries);
    if (pinn.residual.enabled) {
      for (const LossTerm& term : residual_losses(pinn))
        stage.losses.push_back(own_.balances_residual ? balanced(term, boundaries.back()) : term);
    }
    stage.add(own_losses(*setup().game, pinn));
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
