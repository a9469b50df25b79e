#include "emp/solvers/bvp.hpp"

#include <algorithm>
#include <cmath>

#include "solvers/open_loop.hpp"
#include "solvers/pontryagin.hpp"
#include "solvers/seeds.hpp"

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

/// Plays the spline's controls on the fine grid, and samples that play.
Equilibrium simulate_finely(const Game& game, const BvpSettings& settings, PontryaginSystem& system,
                            const Spline& spline) {
  const GameInfo& info = game.info();
  const int samples = count_pieces(info.horizon, settings.sample_period);
  const int stride = count_pieces(info.horizon / samples, settings.check_step);
  const auto controls_at = [&](int count, double period, double offset) {
    RowMatrix controls(count, info.num_controls());
    for (int k = 0; k < count; ++k)
      controls.row(k) = system.controls((k + offset) * period, spline((k + offset) * period));
    return controls;
  };
  const int steps = samples * stride;
  const OpenLoopPlay play(game, spline.values.front().head(info.num_states()),
                          controls_at(steps, info.horizon / steps, 0.5), 1, Derivatives::none);
  Equilibrium result = play.sampled(stride);
  result.controls = controls_at(samples + 1, info.horizon / samples, 0);
  return result;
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
    const Costs errors = result.costs_to_go.row(0).transpose() - values;
    if ((errors.array().abs() <=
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

bool are_alike(const Box& bounds, const Seed& a, const Seed& b) {
  for (int k = 0; k < bounds.size(); ++k) {
    if ((a.controls.col(k) - b.controls.col(k)).cwiseAbs().maxCoeff() > 0.01 * bounds.width(k))
      return false;
  }
  return true;
}

}  // namespace

void BvpSettings::parameters(const Binder& bind) {
  collocation.parameters(bind);
  bind("seed_periods", seed_periods, {1, 1e4});
  bind("seed_steps", seed_steps, {20, 1e6});
  bind("seed_iterations", seed_iterations, {0, 1e5});
  bind("check_step", check_step, positive);
  bind("check_tolerance", check_tolerance, positive);
  bind("sample_period", sample_period, positive);
}

BvpSettings BvpSettings::defaults(const GameInfo& info) {
  const Units& units = info.units;
  BvpSettings settings;
  settings.seed_periods =
      std::max(settings.seed_periods, count_pieces(info.horizon, 8 * units.pace));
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
    : game_(game), settings_(settings), active_costates_(find_active_costates(game)) {}

Equilibrium BvpSolver::solve(const Eigen::VectorXd& start) const {
  const GameInfo& info = game_.info();
  PontryaginSystem system(game_, active_costates_);
  Equilibrium best;
  const auto attempt = [&](const Seed& seed) {
    Equilibrium result =
        solve_from(game_, settings_, system, first_guess(game_, settings_, system, start, seed));
    const bool has_converged = result.has_converged();
    best.keep_better(std::move(result));
    return has_converged;
  };

  std::vector<Seed> solved;
  for (const Seed& seed : descended_guesses(game_, settings_, start)) {
    // The margin allows for a descent that stopped short of its minimum.
    if (seed.potential > best.summed_value() + 0.05 * std::abs(best.summed_value())) break;
    if (std::ranges::any_of(
            solved, [&](const Seed& other) { return are_alike(info.controls, seed, other); }))
      continue;
    if (attempt(seed) || attempt(descend(game_, settings_, start, seed))) solved.push_back(seed);
  }
  if (!best.has_converged()) {
    for (const auto& guess : info.guesses) attempt(opening_seed(game_, settings_, start, guess));
  }

  return best;
}

}  // namespace emp
