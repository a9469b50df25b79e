#include "emp/solvers/bvp.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "emp/core/progress.hpp"
#include "solvers/open_loop.hpp"
#include "solvers/pontryagin.hpp"
#include "solvers/seeds.hpp"

namespace emp {
namespace {

constexpr int max_checks = 3;

using Costs = Eigen::Vector<double, num_players>;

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
  const int samples = sample_periods(info, settings);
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
  const auto sampled = Eigen::seqN(0, samples + 1, stride);
  return {.status = BvpStatus::converged,
          .states = play.states()(sampled, Eigen::placeholders::all),
          .controls = controls_at(samples + 1, info.horizon / samples, 0),
          .costs_to_go = play.costs_to_go()(sampled, Eigen::placeholders::all),
          .least_gap = play.least_gap()};
}

Equilibrium solve_from(const Game& game, const BvpSettings& settings, PontryaginSystem& system,
                       Spline spline) {
  CollocationOptions options = settings.collocation;
  for (int check = 0; check < max_checks; ++check) {
    const CollocationStatus status = collocate(system, options, spline);
    if (status == CollocationStatus::diverged) return {.status = BvpStatus::diverged};
    if (status == CollocationStatus::mesh_limit) return {.status = BvpStatus::mesh_limit};

    Equilibrium result = simulate_finely(game, settings, system, spline);
    const Costs values = collocated_values(game, system, spline);
    const Costs errors = result.costs_to_go.row(0).transpose() - values;
    if ((errors.array().abs() <= settings.check_tolerance * (1 + values.array().abs())).all())
      return result;
    if (2 * spline.intervals() >= options.max_nodes) break;
    spline = spline.split(std::vector(spline.intervals(), 2));
    options.tolerance /= 4;
  }
  return {.status = BvpStatus::unverified};
}

double summed_value(const Equilibrium& equilibrium) {
  return equilibrium.status == BvpStatus::converged ? equilibrium.costs_to_go.row(0).sum()
                                                    : std::numeric_limits<double>::infinity();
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
  bind("tolerance", collocation.tolerance, {1e-12, 1e-1});
  bind("max_nodes", collocation.max_nodes, {10, 1e6});
  bind("max_iterations", collocation.max_iterations, {1, 1e4});
  bind("seed_steps", seed_steps, {20, 1e6});
  bind("seed_iterations", seed_iterations, {0, 1e5});
  bind("check_step", check_step, positive);
  bind("check_tolerance", check_tolerance, positive);
  bind("sample_period", sample_period, positive);
}

std::string_view name_of(BvpStatus status) {
  constexpr std::array names{"converged", "diverged", "mesh_limit", "unverified"};
  return names.at(static_cast<std::size_t>(status));
}

int sample_periods(const GameInfo& info, const BvpSettings& settings) {
  return count_pieces(info.horizon, settings.sample_period);
}

BvpSolver::BvpSolver(const Game& game, const BvpSettings& settings)
    : game_(game), settings_(settings), active_costates_(find_active_costates(game)) {}

Equilibrium BvpSolver::solve(const Eigen::VectorXd& start) const {
  const Stopwatch stopwatch;
  const GameInfo& info = game_.info();
  PontryaginSystem system(game_, active_costates_);
  Equilibrium best;
  const auto attempt = [&](const Seed& seed) {
    Equilibrium result =
        solve_from(game_, settings_, system, first_guess(game_, settings_, system, start, seed));
    const bool has_converged = result.status == BvpStatus::converged;
    // Of several failures, the one that got furthest says the most.
    const bool is_better = best.status == BvpStatus::converged
                               ? summed_value(result) < summed_value(best)
                               : has_converged || result.status > best.status;
    if (is_better) best = std::move(result);
    return has_converged;
  };

  std::vector<Seed> seeds;
  seeds.reserve(info.guesses.size());
  for (const auto& guess : info.guesses)
    seeds.push_back(descend(game_, settings_, start, constant_seed(guess)));
  std::ranges::stable_sort(seeds, {}, &Seed::potential);

  std::vector<Seed> solved;
  for (const Seed& seed : seeds) {
    // The margin allows for a descent that stopped short of its minimum.
    if (seed.potential > summed_value(best) + 0.05 * std::abs(summed_value(best))) break;
    if (std::ranges::any_of(
            solved, [&](const Seed& other) { return are_alike(info.controls, seed, other); }))
      continue;
    if (attempt(seed) || attempt(descend(game_, settings_, start, seed))) solved.push_back(seed);
  }
  if (best.status != BvpStatus::converged) {
    for (const auto& guess : info.guesses) attempt(constant_seed(guess));
  }
  best.seconds = stopwatch.seconds();
  return best;
}

}  // namespace emp
