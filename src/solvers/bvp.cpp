#include "solvers/bvp.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "solvers/pontryagin.hpp"
#include "solvers/search.hpp"

namespace emp {
namespace {

constexpr int max_checks = 3;

using Costs = Eigen::VectorXd;

/// The values as the collocation sees them, by Simpson's rule on its mesh.
Costs collocated_values(const Game& game, PontryaginSystem& system, const Spline& spline) {
  Costs values = terminal_jets(game, spline.values.back().data()).col(jet::value);
  Costs left = system.cost_rates(0, spline.values.front());
  for (int k = 0; k < spline.intervals(); ++k) {
    const Costs middle =
        system.cost_rates(spline.times[k] + spline.length(k) / 2, spline.value(k, 0.5));
    const Costs right = system.cost_rates(spline.times[k + 1], spline.values[k + 1]);
    values += spline.length(k) / 6 * (left + 4 * middle + right);
    left = right;
  }
  return values;
}

/// Plays the spline's controls on the fine grid, and samples that play. It returns to the spline at
/// each sample, or unstable dynamics would magnify the smallest error.
Equilibrium simulate_finely(const Game& game, const BvpSettings& settings, PontryaginSystem& system,
                            const Spline& spline) {
  const GameInfo& info = game.info();
  const int samples = count_pieces(info.horizon, settings.sample_period);
  const int stride = count_pieces(info.horizon / samples, settings.check_step);
  const double step = info.horizon / (samples * stride);
  const auto controls_at = [&](double time) {
    return system.controls(time, spline(time)).transpose();
  };
  const Play play(game, spline.values.front().head(info.num_states()), samples * stride, 1,
                  [&](int k, auto state) -> Eigen::RowVectorXd {
                    if (k % stride == 0) state = spline(k * step).head(state.size());
                    return controls_at((k + 0.5) * step);
                  });
  const Eigen::RowVectorXd widths = as_row(info.domain.upper) - as_row(info.domain.lower);
  if (!(play.jumps().array() <= 10 * settings.check_tolerance * widths.array()).all())
    return {.status = SolverStatus::unverified};
  Equilibrium result = play.sampled(stride);
  for (int k = 0; k <= samples; ++k) result.controls.row(k) = controls_at(k * stride * step);
  return result;
}

/// The play's states and costates, on a mesh that is dense where the costates change.
Spline first_guess(const PontryaginSystem& system, const Play& play) {
  constexpr double intervals = 30;
  const int steps = play.periods();
  const RowMatrix jets = LocalEquilibrium(play, {}, 1).jets;
  const auto at_node = [&](int k) {
    const Eigen::Index n = play.states().cols();
    return system.pack(
        play.states().row(k),
        RowMatrix::Map(jets.row(k).data(), play.game().info().players, jet::gradient + n)
            .rightCols(n));
  };
  // Half of the nodes go by time, and half by the bending.
  Eigen::ArrayXd bending = Eigen::ArrayXd::Zero(steps);
  for (int k = 1; k < steps; ++k)
    bending[k] = std::sqrt((at_node(k - 1) - 2 * at_node(k) + at_node(k + 1)).norm());
  const Eigen::ArrayXd shares = intervals / 2 * (1.0 / steps + bending / (bending.sum() + 1e-9));

  Spline guess;
  double due = 1;
  for (int k = 0; k <= steps; ++k) {
    const double time = play.game().info().horizon * k / steps;
    if (due >= 1 || k == steps) {
      guess.times.push_back(time);
      guess.values.push_back(at_node(k));
      due = 0;
    }
    if (k < steps) due += shares[k];
  }
  return guess;
}

Equilibrium solve_from(const Game& game, BvpSettings settings, PontryaginSystem& system,
                       Spline spline) {
  CollocationOptions& options = settings.collocation;
  for (int check = 0; check < max_checks; ++check) {
    const CollocationStatus status = collocate(system, options, spline);
    if (status == CollocationStatus::diverged) return {.status = SolverStatus::diverged};
    if (status == CollocationStatus::mesh_limit) return {.status = SolverStatus::mesh_limit};

    Equilibrium result = simulate_finely(game, settings, system, spline);
    const Costs values = collocated_values(game, system, spline);
    if (result.has_converged() &&
        ((result.costs_to_go.row(0).transpose() - values).array().abs() <=
         settings.check_tolerance * (game.info().units.cost + values.array().abs()))
            .all())
      return result;
    if (2 * spline.intervals() >= options.max_nodes) break;
    spline = spline.split(std::vector(spline.intervals(), 2));
    options.tolerance /= 4;
    settings.check_step /= 4;  // Either of the two may be the coarse one.
  }
  return {.status = SolverStatus::unverified};
}

/// Collocation needs smooth costs. Where a cost or a gap has a corner on the way, the descent still
/// converges, on the grid of the fine simulation itself.
Equilibrium solve_near(const Game& game, const BvpSettings& settings, PontryaginSystem& system,
                       const Play& rough) {
  Play play = resampled(rough, rough.periods() * rough.control_period().substeps);
  descend(play, {.iterations = 3});
  Equilibrium result = solve_from(game, settings, system, first_guess(system, play));
  if (result.has_converged()) return result;

  const int samples = count_pieces(game.info().horizon, settings.sample_period);
  const int stride = count_pieces(game.info().horizon / samples, settings.check_step);
  descend(play, {.iterations = settings.seed_iterations});
  play = resampled(play, samples * stride);
  const SolverStatus status = descend(
      play, {.iterations = settings.seed_iterations, .cost_tolerance = settings.check_tolerance});
  return status == SolverStatus::converged ? play.sampled(stride) : result;
}

}  // namespace

void BvpSettings::parameters(const Binder& bind) {
  collocation.parameters(bind);
  bind("seed_periods", seed_periods, {1, 1e4},
       "The number of pieces of the controls during the search.");
  bind("seed_steps", seed_steps, {20, 1e6},
       "The number of integration steps during the search. They must resolve an encounter.");
  bind("seed_iterations", seed_iterations, {0, 1e5}, "The most Newton steps in one descent.");
  bind("restarts", restarts, {0, 1e4},
       "The number of random openings that the search tries. It is 2 + 2 × players for a game "
       "without `guesses`.");
  bind("check_step", check_step, positive,
       "The step of the fine simulation that verifies a solution.");
  bind("check_tolerance", check_tolerance, positive,
       "How far that simulation's costs may lie from the collocation's, relative to their size.");
  bind("sample_period", sample_period, positive, "The time between two samples of a solution.");
}

BvpSettings BvpSettings::defaults(const GameInfo& info) {
  const Units& units = info.units;
  BvpSettings settings;
  settings.seed_periods =
      std::max(settings.seed_periods, count_pieces(info.horizon, 6 * units.pace));
  settings.restarts = info.has_own_guesses ? 0 : 2 + 2 * info.players;
  // The default penalty's wall is most of a gap scale thick.
  settings.seed_steps = std::max(100, count_pieces(info.horizon, units.pace / 3));
  settings.check_step = std::min(settings.check_step * units.time, units.pace / 4);
  settings.sample_period *= units.time;
  return settings;
}

int BvpSolver::sample_periods() const {
  return count_pieces(game_.info().horizon, settings_.sample_period);
}

BvpSolver::BvpSolver(const Game& game, const BvpSettings& settings)
    : game_(game), settings_(settings) {}

Equilibrium BvpSolver::solve(const Eigen::VectorXd& start) const {
  PontryaginSystem system(game_);
  Equilibrium best;
  for (const Play& play : search_equilibria(game_, settings_, start)) {
    // The margin allows for the coarse grid.
    if (play.cost() > best.summed_value() + 0.02 * std::abs(best.summed_value())) break;
    best.keep_better(solve_near(game_, settings_, system, play));
  }
  return best;
}

Equilibrium BvpSolver::sketch(const Eigen::VectorXd& start) const {
  const int stride = std::max(2, count_pieces(settings_.seed_steps, sample_periods()));
  Play play =
      resampled(search_equilibria(game_, settings_, start).front(), sample_periods() * stride);
  const SolverStatus status = descend(play, {.iterations = settings_.seed_iterations / 6,
                                             .cost_tolerance = settings_.check_tolerance});
  return status == SolverStatus::diverged ? Equilibrium() : play.sampled(stride);
}

Equilibrium BvpSolver::polish(const Eigen::VectorXd& start, const RowMatrix& controls,
                              int substeps) const {
  PontryaginSystem system(game_);
  Play play = resampled({game_, start, controls, substeps}, settings_.seed_steps);
  descend(play, {.iterations = settings_.seed_iterations});
  return solve_near(game_, settings_, system, play);
}

}  // namespace emp
