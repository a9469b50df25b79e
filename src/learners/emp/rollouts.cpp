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

Batch rollout_rows(const States& at, const Labels& labels) {
  Batch rows;
  rows.add("rollout.time", at.times);
  rows.add("rollout.state", at.values);
  rows.add("rollout.cost_label", labels.cost_to_go);
  rows.add("rollout.safety_label", labels.worst_constraint);
  return rows;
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
