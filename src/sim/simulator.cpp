#include "emp/sim/simulator.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include <ATen/TensorOperators.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/linspace.h>

namespace emp {
namespace {

Tensor joint_controls(const GameInfo& info, const PlayerControllers& seats, const States& at) {
  if (seats.size() == 1) return seats[0]->controls(at);
  std::map<const Controller*, Tensor> answers;  // A controller is asked once a period.
  std::vector<Tensor> parts;
  for (int player = 0; player < info.players; ++player) {
    const Controller* controller = seats[std::min<std::size_t>(player, seats.size() - 1)];
    Tensor& answer = answers[controller];
    if (!answer.defined()) answer = controller->controls(at);
    parts.push_back(answer.narrow(1, info.first_control(player), info.num_controls(player)));
  }
  return at::cat(parts, 1);
}

/// The outcomes from `first` on, one for each player: [P, N, K].
Tensor by_player(const Trajectories& played, const OutcomeTensors& periods,
                 const OutcomeLayout& layout, int first) {
  return periods.values.narrow(1, first, layout.players)
      .unflatten(0, {played.grid.periods, played.size()})
      .permute({2, 1, 0});
}

}  // namespace

TimeGrid TimeGrid::covering(double horizon, double period, double integration_step) {
  const int periods = count_pieces(horizon, period);
  return {periods, {horizon / periods, count_pieces(horizon / periods, integration_step)}};
}

States Trajectories::nodes(int64_t first, int64_t end, int64_t stride) const {
  return {times.slice(0, first, end, stride).flatten(),
          states.slice(0, first, end, stride).flatten(0, 1)};
}

Trajectories Trajectories::select(const Tensor& indices) const {
  return {grid, times.index_select(1, indices), states.index_select(1, indices),
          controls.index_select(1, indices)};
}

Trajectories simulate(const Game& game, const PlayerControllers& seats, const Tensor& starts,
                      const TimeGrid& grid, const Tensor& kicks) {
  const c10::NoGradGuard no_autograd;
  const GameInfo& info = game.info();
  const int64_t count = starts.size(0);
  const int64_t nodes = grid.periods + 1;
  Trajectories played{.grid = grid,
                      .times = at::linspace(grid.start, grid.end(), nodes, starts.options())
                                   .unsqueeze(1)
                                   .repeat({1, count}),
                      .states = empty_as(starts, {nodes, count, info.num_states()})};
  const std::vector<Tensor> times = played.times.unbind();
  const std::vector<Tensor> states = played.states.unbind();
  states[0].copy_(starts);
  std::vector<Tensor> controls;
  for (int k = 0; k < grid.periods; ++k) {
    const States now{times[k], states[k]};
    controls.push_back(joint_controls(info, seats, now));
    advance(game, now, controls.back(), grid.control_period, states[k + 1]);
    if (kicks.defined()) states[k + 1].add_(kicks[k]);
  }
  played.controls = at::cat(controls).view({grid.periods, count, info.num_controls()});
  return played;
}

OutcomeTensors period_outcomes(const Game& game, const Trajectories& played,
                               Derivatives derivatives, bool penalty_rises_inside) {
  return outcomes(game, played.nodes(0, played.grid.periods), played.controls.flatten(0, 1),
                  played.grid.control_period, derivatives, penalty_rises_inside);
}

Tensor total_costs(const Game& game, const Trajectories& played, const OutcomeTensors& periods) {
  const OutcomeLayout layout = game.info().outcome_layout();
  return (by_player(played, periods, layout, layout.running_cost(0)) +
          by_player(played, periods, layout, layout.penalty(0)))
             .sum(2) +
         terminal_costs(game, played.states[-1]).select(2, jet::value);
}

Tensor period_gaps(const Game& game, const Trajectories& played) {
  return least_gaps(game, played.nodes(0, played.grid.periods), played.controls.flatten(0, 1),
                    played.grid.control_period)
      .unflatten(1, {played.grid.periods, played.size()});
}

Tensor least_gaps(const Game& game, const Trajectories& played) {
  // A disturbance can move the last state from where its period ended.
  const Tensor at_end =
      least_gaps(game, {played.times[-1], played.states[-1]}, played.controls[-1], {});
  return period_gaps(game, played).amin(1).minimum(at_end);
}

Totals Totals::guarding(std::optional<int> player) const {
  if (!player) return *this;
  return {costs, penalties, worst_constraints.narrow(0, *player, 1),
          least_gaps.narrow(0, *player, 1)};
}

Totals totals(const Game& game, const Trajectories& played, const OutcomeTensors& periods) {
  const OutcomeLayout layout = game.info().outcome_layout();
  return {
      .costs = total_costs(game, played, periods),
      .penalties = by_player(played, periods, layout, layout.penalty(0)).sum(2),
      .worst_constraints = by_player(played, periods, layout, layout.worst_constraint(0)).amax(2),
      .least_gaps = least_gaps(game, played)};
}

Totals totals(const Game& game, const Trajectories& played) {
  return totals(game, played, period_outcomes(game, played, Derivatives::none));
}

}  // namespace emp
