#include "solvers/descent.hpp"

namespace emp {
namespace {

Rows<const double> rows_in(const RowMatrix& matrix) { return {matrix.data(), matrix.cols()}; }
Rows<double> rows_out(RowMatrix& matrix) { return {matrix.data(), matrix.cols()}; }

/// What the players gain, each by its own part of a step: the mean of that gain if it moves first,
/// and if it moves last.
///
/// A general-sum game has no one cost that must fall, and this stands in for it. It leaves out what
/// the players do to each other, and it is exactly the fall of the potential where the game has one
/// of pairwise terms.
double own_gains(const Play& before, const Play& after, const LocalEquilibrium& local,
                 const RowMatrix& offsets, const DescentOptions& options) {
  const GameInfo& info = before.game().info();
  const Eigen::RowVectorXd gains =
      before.costs(options.penalty_share) - after.costs(options.penalty_share);
  if (info.players == 1) return gains.sum();
  const bool others_react = options.goal.equilibrium == EquilibriumKind::feedback;
  const RowMatrix change = others_react ? offsets : after.controls() - before.controls();
  const auto costs_with = [&](const RowMatrix& part) {
    const Play mixed = others_react
                           ? local.play_with(part)
                           : Play(before.game(), before.states().row(0), before.controls() + part,
                                  before.control_period().substeps);
    return mixed.costs(options.penalty_share);
  };
  double sum = gains.sum();
  // With two players, one's moving first is the other's moving last.
  for (int player = 0; player < (info.players == two_players ? 1 : info.players); ++player) {
    RowMatrix own = RowMatrix::Zero(change.rows(), change.cols());
    own.middleCols(info.first_control(player), info.num_controls(player)) =
        change.middleCols(info.first_control(player), info.num_controls(player));
    const Eigen::RowVectorXd order = costs_with(change - own) - costs_with(own);
    sum += order[player] - (info.players == two_players ? order[1] : 0);
  }
  return sum / 2;
}

/// Takes the largest of `first_share`, half of that and so on that pays, and returns it, or 0.
double take_step(Play& play, const LocalEquilibrium& local, const DescentOptions& options,
                 double first_share) {
  constexpr double least_share = 1e-4;
  constexpr double least_yield = 0.05;
  const GameInfo& info = play.game().info();
  const Eigen::RowVectorXd reach =
      options.trust_region * (as_row(info.domain.upper) - as_row(info.domain.lower));
  for (int halvings = 0; std::ldexp(first_share, -halvings) >= least_share; ++halvings) {
    const double share = std::ldexp(first_share, -halvings);
    const RowMatrix offsets = share * local.offsets;
    Play moved = local.play_with(offsets);
    const Eigen::RowVectorXd moves =
        (moved.states() - play.states()).cwiseAbs().colwise().maxCoeff();
    if (!(moves.array() <= reach.array()).all() || std::isinf(moved.cost())) continue;
    const double wanted = least_yield * share * std::abs(local.decrement);
    const Eigen::RowVectorXd gains =
        play.costs(options.penalty_share) - moved.costs(options.penalty_share);
    const bool pays_all = gains.minCoeff() >= 0 && gains.sum() >= wanted;
    if (pays_all || own_gains(play, moved, local, offsets, options) >= wanted) {
      play = std::move(moved);
      return share;
    }
  }
  return 0;
}

bool gives_up(const DescentOptions& options, const Play& play) {
  return options.is_futile && options.is_futile(play);
}

/// Levenberg and Marquardt's rule, after a step of which `share` was taken.
double next_damping(double damping, double share, double decrement) {
  if (share < 0.2) return std::max(5 * damping, 30 * std::abs(decrement));
  return damping / (share == 1 ? 5 : 1.5);
}

}  // namespace

LocalEquilibrium::LocalEquilibrium(const Game& of_game, RowMatrix path_states,
                                   RowMatrix path_controls, const ControlPeriod& period,
                                   const NewtonGoal& goal, double penalty_share, double damping)
    : game(&of_game),
      control_period(period),
      states(std::move(path_states)),
      controls(std::move(path_controls)),
      gains(controls.rows(), controls.cols() * states.cols()),
      offsets(controls.rows(), controls.cols()),
      jets(RowMatrix::Zero(states.rows(), game->info().players * (jet::gradient + states.cols()))) {
  const GameInfo& info = game->info();
  constexpr Derivatives derivatives = Derivatives::by_states_and_controls;
  const OutcomeLayout layout = info.outcome_layout(derivatives);
  const auto periods = static_cast<int>(controls.rows());
  const Eigen::VectorXd times = Eigen::VectorXd::LinSpaced(periods + 1, 0, info.horizon);
  const Points<double> at{{times.data(), 1}, rows_in(states)};
  const double* end = states.row(periods).data();

  outcomes.resize(periods, layout.size());
  RowMatrix jacobians(periods, layout.size() * info.num_directions(derivatives));
  game->run({periods},
            Outcomes<double>{at, rows_in(controls), period, derivatives, rows_out(outcomes),
                             rows_out(jacobians), /*watches_constraints=*/false});
  // The damping goes before the game's own curvatures, as a cost to each player on the states that
  // it moves.
  const int damped = damping > 0 ? static_cast<int>(info.active_costates.size()) : 0;
  RowMatrix curvatures = RowMatrix::Zero(periods + 1, damped + info.num_curved_entries());
  std::vector<double> entries;
  for (int k = 0; k < damped; ++k) {
    const int player = info.active_costates[k] / info.num_states();
    const int i = info.active_costates[k] % info.num_states();
    entries.insert(entries.end(), {1.0 * player, 1.0 * i, 1.0 * i});
    curvatures.col(k).head(periods).setConstant(damping /
                                                (info.horizon * square(info.domain.width(i))));
  }
  entries.insert(entries.end(), info.curved_entries.begin(), info.curved_entries.end());
  const double* own = info.curved_entries.data();
  game->run({periods}, Curvatures<double>{at,
                                          rows_in(controls),
                                          own,
                                          info.num_curved_entries(),
                                          {curvatures.data() + damped, curvatures.cols()}});
  game->run({}, Curvatures<double>{{{}, {end}},
                                   {},
                                   own,
                                   info.num_curved_entries(),
                                   {curvatures.row(periods).data() + damped}});
  const RowMatrix terminal = terminal_jets(*game, end);

  const std::vector<double> table = control_table(info);
  const std::vector<double> rows = newton_rows(info, goal);
  Eigen::VectorXd workspace(newton_workspace_size(info));
  NewtonTerms<double> terms(info, goal, period.duration);
  terms.control_table = {table.data(), control_column::count};
  terms.entries = entries.data();
  terms.num_entries += damped;
  terms.rows = rows.data();
  terms.num_rows = static_cast<int>(rows.size());
  terms.played_controls = rows_in(controls);
  terms.curvatures = rows_in(curvatures);
  terms.terminal_curvatures = {curvatures.row(periods).data()};
  terms.workspace = {workspace.data()};
  terms.gains = rows_out(gains);
  terms.offsets = rows_out(offsets);
  terms.decrements = {&decrement};
  run({}, Sweep<double>{.layout = layout,
                        .periods = periods,
                        .trajectories = 1,
                        .outcomes = rows_in(outcomes),
                        .jacobians = rows_in(jacobians),
                        .terminal_costs = {terminal.data(), terminal.cols()},
                        .penalty_share = &penalty_share,
                        .cost_to_go = {jets.data(), terminal.cols(), jets.cols()},
                        .newton = terms});
}

LocalEquilibrium LocalEquilibrium::around(const Game& game, const Solutions& solutions, int64_t row,
                                          int substeps, const NewtonGoal& goal,
                                          double penalty_share) {
  const auto matrix_of = [&](const Tensor& all) {
    return RowMatrix::Map(rows_of<const double>(all.flatten(1))[row], all.size(1), all.size(2));
  };
  const auto samples = matrix_of(solutions.controls);
  const Eigen::Index periods = samples.rows() - 1;
  return {game,
          matrix_of(solutions.states),
          (samples.topRows(periods) + samples.bottomRows(periods)) / 2,
          {game.info().horizon / static_cast<double>(periods), substeps},
          goal,
          penalty_share};
}

Eigen::RowVectorXd LocalEquilibrium::tracking(int period, const Eigen::RowVectorXd& shift) const {
  return controls.row(period) +
         shift.lazyProduct(
             RowMatrix::Map(gains.row(period).data(), controls.cols(), states.cols()).transpose());
}

Play LocalEquilibrium::play_with(const RowMatrix& extra) const {
  return {*game, states.row(0), static_cast<int>(controls.rows()), control_period.substeps,
          [&](int k, const auto& state) -> Eigen::RowVectorXd {
            return tracking(k, state - states.row(k)) + extra.row(k);
          }};
}

Play LocalEquilibrium::followed(int periods, int substeps) const {
  return {*game, states.row(0), periods, substeps, [&](int k, const auto& state) {
            const double place = static_cast<double>(k * controls.rows()) / periods;
            const auto period = static_cast<int>(place);
            const auto ends = states.middleRows(period, 2);
            return tracking(period,
                            state - ends.row(0) - (place - period) * (ends.row(1) - ends.row(0)));
          }};
}

SolverStatus descend(Play& play, const DescentOptions& options) {
  const GameInfo& info = play.game().info();
  const Eigen::RowVectorXd ranges = as_row(info.controls.upper) - as_row(info.controls.lower);
  double share = 1;
  double damping = 0;
  Eigen::ArrayXXd previous;
  for (int iteration = 0; iteration < options.iterations; ++iteration) {
    if (gives_up(options, play)) return SolverStatus::stalled;
    const LocalEquilibrium local(play, options.goal, options.penalty_share, damping);
    const Eigen::ArrayXXd step = local.offsets.array().rowwise() / ranges.array();
    if (std::isinf(play.cost()) || !local.jets.allFinite()) return SolverStatus::diverged;
    // A constant in the costs must not pass for a size.
    const double size =
        std::clamp(std::abs(play.cost(0)), 1e-3 * info.units.cost, 30 * info.units.cost);
    if (std::abs(local.decrement) <= options.cost_tolerance * size &&
        step.abs().maxCoeff() < options.control_tolerance) {
      if (damping <= 100 * size) return SolverStatus::converged;
      damping = 0;
      continue;
    }
    // The merit changes from step to step, so it alone would not stop a cycle.
    if (iteration > 0)
      share = (step * previous).sum() < 0 ? std::max(share / 2, 0.1) : std::min(1.0, 4 * share);
    previous = step;
    share = take_step(play, local, options, share);
    // Damping would change the gains, and with them a feedback equilibrium.
    const bool may_damp = options.goal.equilibrium == EquilibriumKind::open_loop;
    if (share == 0 && (!may_damp || damping > 1e4 * std::abs(local.decrement)))
      return SolverStatus::stalled;
    if (may_damp) damping = next_damping(damping, share, local.decrement);
    if (share == 0) share = 1;
  }
  return SolverStatus::iteration_limit;
}

Play resampled(const Play& play, int periods) {
  return LocalEquilibrium(play, {}, /*penalty_share=*/0).followed(periods, 1);
}

}  // namespace emp
