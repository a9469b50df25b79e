#include "learners/emp/validation.hpp"

#include <utility>

#include "learners/emp/multigrid.hpp"
#include "learners/emp/rollouts.hpp"
#include "learners/validation.hpp"

namespace emp {

TimeGrid fine_grid(const GameInfo& info, const EmpSettings& settings) {
  const double step = settings.training.integration_step;
  const TimeGrid coarse =
      TimeGrid::covering(info.horizon, 2 * settings.refinement.plan.period, step);
  return TimeGrid::covering(info.horizon, coarse.control_period.duration / 2, step);
}

Validator::Validator(std::shared_ptr<const Game> game, const EmpSettings& settings,
                     const RandomStream& random, const at::TensorOptions& options)
    : game_(std::move(game)),
      settings_(settings),
      starts_(sample_box(game_->info().starts, random, settings.training.validation_starts)
                  .to(options)) {}

Validation Validator::operator()(const EmpNetworks& networks) const {
  const NetworkPlayer player(*game_, networks, settings_.control);
  const SelfPlay play(*game_, player(starts_, fine_grid(game_->info(), settings_)).played);
  const Trajectories& played = play.played;
  const Tensor costs =
      period_terms(game_->info(), play.periods, settings_.rollouts.multiplier).costs;
  const Tensor residuals =
      bellman_residuals(on_grid(networks.cost.frozen(), played),
                        {.costs = costs.view({game_->info().players, -1, played.size()})});
  Validation result{play.collisions, play.cost,
                    residuals.abs().mean().item<double>() / played.grid.control_period.duration,
                    play.figures()};
  result.figures.emplace_back("validation_bellman_residual", result.bellman_residual);
  return result;
}

}  // namespace emp
