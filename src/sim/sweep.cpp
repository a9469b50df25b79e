#include "sim/sweep.hpp"

#include "sim/newton_step.hpp"

namespace emp {

std::vector<double> control_table(const GameInfo& info) {
  std::vector<double> table;
  for (int j = 0; j < info.num_controls(); ++j) {
    const double least_curvature =
        1e-2 * info.units.cost / (info.horizon * square(info.controls.width(j)));
    table.insert(table.end(), {static_cast<double>(info.control_owners[j]), info.controls.lower[j],
                               info.controls.upper[j], least_curvature});
  }
  return table;
}

std::vector<double> newton_rows(const GameInfo& info, const NewtonGoal& goal) {
  const int n = info.num_states();
  const int z = n + info.num_controls();
  const auto is_needed = [&](int player, int c) {
    if (goal.equilibrium == EquilibriumKind::feedback) return true;
    if (c >= n) return info.control_owners[c - n] == player;
    return std::ranges::contains(info.active_costates, player * n + c);
  };
  std::vector<double> rows;
  for (int row = 0; row < info.players * z; ++row) {
    if (goal.lets_optimise(row / z) && is_needed(row / z, row % z)) rows.push_back(row);
  }
  return rows;
}

int newton_workspace_size(const GameInfo& info) {
  return NewtonStep<double>::workspace_size(info.players, info.num_states(), info.num_controls());
}

NewtonSweep::NewtonSweep(const GameInfo& info, const NewtonGoal& wanted,
                         const at::TensorOptions& options)
    : goal(wanted),
      control_table(to_tensor(emp::control_table(info), {-1, control_column::count}).to(options)),
      entries(to_tensor(info.curved_entries).to(options)),
      rows(to_tensor(newton_rows(info, goal)).to(options)) {}

Labels sweep_backward(const Game& game, const Trajectories& played, const OutcomeTensors& periods,
                      const SweepOptions& options) {
  const GameInfo& info = game.info();
  const OutcomeLayout layout = info.outcome_layout(options.derivatives());
  TORCH_CHECK(periods.jacobians.defined() &&
                  periods.jacobians.size(1) ==
                      int64_t{layout.size()} * info.num_directions(options.derivatives()),
              "the sweep needs outcomes with the derivatives that its options name");
  const States end{played.times[-1], played.states[-1]};
  const Tensor end_costs = terminal_costs(game, end.values);
  const Tensor end_constraints = constraints(game, end);
  const std::array<int64_t, 3> sizes{info.players, played.times.numel(),
                                     jet::gradient + info.num_states()};
  Labels labels{empty_as(played.states, sizes), empty_as(played.states, sizes)};

  with_scalar_of(played.states, [&]<class T> {
    Sweep<T> sweep{.layout = layout,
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
                   .worst_constraint = player_rows_of<T>(labels.worst_constraint)};
    sweep.crew_plan.threads = CrewPlan::threads_for(2 * sizes[0] * sizes[2]);
    const Launch launch = launch_on(played.states, played.size());
    if (!options.newton) return run(launch, sweep);

    const NewtonSweep& newton = *options.newton;
    const Tensor controls = played.controls.flatten(0, 1);
    const States nodes = played.nodes(0, played.grid.periods);
    const Tensor running = curvatures(game, nodes, controls, newton.entries);
    const Tensor terminal = curvatures(game, end, {}, newton.entries);
    const Tensor workspace = place_workspace(sweep.crew_plan, controls.new_empty(0, at::kDouble),
                                             played.size(), newton_workspace_size(info));
    labels.control_effects =
        controls.new_zeros({sizes[0], sizes[1], info.most_controls(), sizes[2]});
    write_control_slopes(game, nodes, controls, labels.control_effects);
    NewtonTerms<T>& terms = sweep.newton = {info, newton.goal, played.grid.control_period.duration};
    terms.control_table = rows_of<const T>(newton.control_table);
    terms.entries = newton.entries.data_ptr<T>();
    terms.rows = newton.rows.data_ptr<T>();
    terms.num_rows = static_cast<int>(newton.rows.size(0));
    terms.played_controls = rows_of<const T>(controls);
    terms.curvatures = rows_of<const T>(running);
    terms.terminal_curvatures = rows_of<const T>(terminal);
    terms.workspace = rows_of<double>(workspace);
    labels.decrements = empty_as(controls, played.size());
    terms.decrements = rows_of<T>(labels.decrements);
    terms.control_effects = player_rows_of<T>(labels.control_effects.flatten(2));
    if (newton.gains.defined()) {
      labels.offsets = empty_as(controls, played.controls.sizes());
      terms.gains = rows_of<T>(newton.gains.view({controls.size(0), -1}));
      terms.offsets = rows_of<T>(labels.offsets.view(controls.sizes()));
    }
    run(launch, sweep);
  });
  return labels;
}

}  // namespace emp
