#include "emp/learners/emp/validation.hpp"

#include <utility>

#include "emp/learners/emp/multigrid.hpp"
#include "emp/learners/emp/rollouts.hpp"

namespace emp {

Figures Validation::figures() const {
  return {{"validation_collisions", static_cast<double>(collisions)},
          {"validation_cost", cost},
          {"validation_bellman_residual", bellman_residual}};
}

TimeGrid fine_grid(const GameInfo& info, const EmpSettings& settings) {
  const double step = settings.training.integration_step;
  const TimeGrid coarse =
      TimeGrid::covering(info.horizon, 2 * settings.refinement.plan.period, step);
  return TimeGrid::covering(info.horizon, coarse.hold.duration / 2, step);
}

Validator::Validator(std::shared_ptr<const Game> game, const EmpSettings& settings,
                     const RandomStream& random, const at::TensorOptions& options)
    : game_(std::move(game)),
      settings_(settings),
      starts_(sample_box(game_->info().starts, random, settings.training.validation_starts)
                  .to(options)) {}

Validation Validator::operator()(const EmpNetworks& networks) const {
  const EmpPolicy policy(game_, networks, settings_.control);
  const Trajectories played =
      simulate(*game_, self_play(policy), starts_, fine_grid(game_->info(), settings_));
  const OutcomeTensors periods = period_outcomes(*game_, played, Derivatives::none);
  const Totals result = totals(*game_, played, periods);
  const Tensor costs = period_terms(game_->info(), periods, settings_.rollouts.multiplier).costs;
  const Tensor residuals =
      bellman_residuals(on_grid(networks.cost.frozen(), played),
                        {.costs = costs.view({num_players, -1, played.size()})});
  return {.collisions = result.collided().sum().item<int64_t>(),
          .cost = result.costs.sum(0).mean().item<double>(),
          .bellman_residual = residuals.abs().mean().item<double>() / played.grid.hold.duration};
}

}  // namespace emp
