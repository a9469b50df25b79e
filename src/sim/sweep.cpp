#include "emp/sim/sweep.hpp"

namespace emp {

Labels sweep_backward(const Game& game, const Trajectories& played, const OutcomeTensors& periods,
                      const SweepOptions& options) {
  const GameInfo& info = game.info();
  const OutcomeLayout layout = info.outcome_layout();
  TORCH_CHECK(periods.jacobians.defined() &&
                  periods.jacobians.size(1) == int64_t{layout.size()} * layout.states,
              "the sweep needs outcomes with Derivatives::by_states");
  const States end{played.times[-1], played.states[-1]};
  const Tensor end_costs = terminal_costs(game, end.values);
  const Tensor end_constraints = constraints(game, end);
  const std::array<int64_t, 3> sizes{info.players, played.times.numel(),
                                     jet::gradient + info.num_states()};
  Labels labels{empty_as(played.states, sizes), empty_as(played.states, sizes)};
  with_scalar_of(played.states, [&]<class T> {
    run(launch_on(played.states, info.players * played.size()),
        Sweep<T>{.layout = layout,
                 .periods = played.grid.periods,
                 .trajectories = played.size(),
                 .outcomes = rows_of<const T>(periods.values),
                 .jacobians = rows_of<const T>(periods.jacobians),
                 .terminal_costs = player_rows_of<const T>(end_costs),
                 .terminal_constraints = player_rows_of<const T>(end_constraints),
                 .multiplier = options.multiplier,
                 .jump = static_cast<T>(options.jump),
                 .penalty_share = options.penalty_share.defined()
                                      ? options.penalty_share.data_ptr<T>()
                                      : nullptr,
                 .cost_to_go = player_rows_of<T>(labels.cost_to_go),
                 .worst_constraint = player_rows_of<T>(labels.worst_constraint)});
  });
  return labels;
}

}  // namespace emp
