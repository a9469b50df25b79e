#include "emp/learners/emp/rollouts.hpp"

#include <utility>

namespace emp {

PeriodTerms period_terms(const GameInfo& info, const OutcomeTensors& periods,
                         Multiplier multiplier) {
  const OutcomeLayout layout = info.outcome_layout();
  const auto by_player = [&](int first) {
    return periods.values.narrow(1, first, num_players).t();
  };
  const double penalty_share = multiplier == Multiplier::smooth ? 1 : 0;
  return {.costs = by_player(layout.running_cost(0))
                       .add(by_player(layout.penalty(0)), penalty_share)
                       .contiguous(),
          .worst_constraints = by_player(layout.worst_constraint(0)).contiguous()};
}

RolloutRows RolloutRows::sample(int64_t count, const RandomStream& random,
                                const Tensor& step) const {
  if (count == 0) return *this;
  const Tensor rows = draw_indices(count, at.size(), random, step);
  const auto take = [&](const Tensor& by_player) { return by_player.index_select(1, rows); };
  const auto take_states = [&](const States& states) {
    return States{states.times.index_select(0, rows), states.values.index_select(0, rows)};
  };
  RolloutRows taken{.at = take_states(at),
                    .labels = {take(labels.cost_to_go), take(labels.worst_constraint)}};
  if (next)
    taken.next = {take_states(next->at),
                  {take(next->terms.costs), take(next->terms.worst_constraints)}};
  return taken;
}

RolloutSampler::RolloutSampler(std::shared_ptr<const Game> game, const EmpSettings& settings,
                               const TimeGrid& grid, int trajectories, const RandomStream& random,
                               const Clock& clock)
    : game_(std::move(game)),
      control_(settings.control),
      sweep_{settings.rollouts.multiplier, settings.rollouts.jump, clock.penalty_share()},
      grid_(grid),
      trajectories_(trajectories),
      starts_(game_->info().starts, random, sweep_.penalty_share.options()),
      step_(clock.step()) {}

Rollouts RolloutSampler::play(const EmpNetworks& networks) const {
  const EmpPolicy policy(game_, networks, control_);
  Trajectories played =
      simulate(*game_, self_play(policy), starts_.draw(trajectories_, step_), grid_);
  OutcomeTensors periods = period_outcomes(*game_, played, Derivatives::by_states);
  Labels labels = sweep_backward(*game_, played, periods, sweep_);
  return {std::move(played), std::move(periods), std::move(labels)};
}

}  // namespace emp
