// EHPINN: V = max(A, B - z) as in EMP, with the BVP solver's equilibria in the place of rollouts.

#include <ATen/TensorOperators.h>
#include <ATen/ops/linspace.h>
#include <fmt/format.h>

#include "emp/learners/baselines/baselines.hpp"
#include "emp/learners/emp/learner.hpp"
#include "emp/learners/emp/loss_terms.hpp"

namespace emp {
namespace {

/// Starts between checkpoints.
constexpr int64_t starts_per_part = 200;

/// The solutions' nodes with their values. The costates, and the worst constraint still to come,
/// are those of a sweep along them.
Batch label(const Game& game, const Solutions& solutions, double integration_step) {
  const Tensor solved = solutions.is_solved().nonzero().flatten();
  if (solved.size(0) == 0)
    throw std::runtime_error("the BVP solver converged from no start, so EHPINN has no data");
  const auto by_node = [&](const Tensor& samples) {
    return samples.index_select(0, solved).transpose(0, 1).contiguous();
  };
  const double horizon = game.info().horizon;
  const Tensor controls = by_node(solutions.controls);
  const int64_t nodes = controls.size(0);
  const Trajectories played{
      .grid =
          TimeGrid::covering(horizon, horizon / static_cast<double>(nodes - 1), integration_step),
      .times =
          at::linspace(0, horizon, nodes, at::kDouble).unsqueeze(1).repeat({1, solved.size(0)}),
      .states = by_node(solutions.states),
      .controls = (controls.slice(0, 0, -1) + controls.slice(0, 1)) / 2};
  const Labels labels =
      sweep_backward(game, played, period_outcomes(game, played, Derivatives::by_states));
  labels.cost_to_go.select(2, jet::value).copy_(by_node(solutions.costs_to_go).flatten(0, 1).t());
  return rollout_rows(played.nodes(), labels);
}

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
    const Batch data = solve_for_data();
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
  Batch solve_for_data() {
    const Game& game = *setup().game;
    const BvpSolver solver(game, own_.bvp);
    const Tensor starts =
        sample_box(game.info().starts, setup().random(Purpose::supervision), own_.data_starts);
    Progress progress("solving for data", own_.data_starts);
    std::vector<Solutions> parts;
    for (const Tensor& part : starts.split(starts_per_part)) {
      parts.push_back(Solutions::from_tensors(
          setup().checkpoint.remember(fmt::format("data{}", parts.size()), [&] {
            return solve_each(game.info(), solver, part,
                              [&](const Equilibrium& /*result*/) { progress.advance(); })
                .to_tensors();
          })));
    }
    const Solutions solutions = Solutions::join(parts);
    summary_["data"] = {{"starts", own_.data_starts},
                        {"solved", solutions.is_solved().sum().item<int64_t>()},
                        {"thread_seconds", solutions.seconds.sum().item<double>()}};
    Batch data;
    for (const auto& [name, tensor] : label(game, solutions, own_.pinn.training.integration_step))
      data.add(name, tensor.to(setup().floats()));
    return data;
  }

  EhpinnSettings own_;
  Json summary_ = Json::object();
};

}  // namespace

std::unique_ptr<Learner> make_learner(const Setup& setup, const EhpinnSettings& settings) {
  return std::make_unique<EhpinnLearner>(setup, settings);
}

}  // namespace emp
