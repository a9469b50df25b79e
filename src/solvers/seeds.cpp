#include "solvers/seeds.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "solvers/open_loop.hpp"

namespace emp {
namespace {

constexpr int first_mesh_intervals = 30;

int substeps_of(const BvpSettings& settings) {
  return count_pieces(settings.seed_steps, settings.seed_periods);
}

/// The potential as a function of controls that are scaled to give its Hessian a unit diagonal,
/// apart from the penalty and the terminal cost.
class Potential {
 public:
  Potential(const Game& game, const BvpSettings& settings, const Eigen::VectorXd& start,
            double penalty_share)
      : game_(game),
        start_(start),
        substeps_(substeps_of(settings)),
        penalty_share_(penalty_share) {
    const GameInfo& info = game.info();
    const int seed_periods = settings.seed_periods;
    const Eigen::VectorXd no_costates = Eigen::VectorXd::Zero(info.players * start.size());
    const Eigen::RowVectorXd lowest =
        Eigen::RowVectorXd::Map(info.controls.lower.data(), info.num_controls());
    const Eigen::RowVectorXd highest =
        Eigen::RowVectorXd::Map(info.controls.upper.data(), info.num_controls());
    const Eigen::RowVectorXd centre = (lowest + highest) / 2;
    LocalDerivatives local(game);
    local.expand(0, start.data(), centre.data(), no_costates.data(), Order::second);
    Eigen::RowVectorXd units(info.num_controls());
    for (int k = 0; k < info.num_controls(); ++k) {
      const double curvature =
          local.hessian(info.control_owners[k])(start.size() + k, start.size() + k);
      units[k] = curvature > 0 ? 1 / std::sqrt(curvature * info.horizon / seed_periods)
                               : info.controls.width(k) / std::sqrt(info.units.cost);
    }
    units_ = units.replicate(seed_periods, 1);
    lowest_ = scaled(lowest.replicate(seed_periods, 1));
    highest_ = scaled(highest.replicate(seed_periods, 1));
  }

  RowMatrix scaled(const RowMatrix& controls) const { return controls.cwiseQuotient(units_); }
  RowMatrix unscaled(const RowMatrix& point) const { return point.cwiseProduct(units_); }
  RowMatrix project(const RowMatrix& point) const {
    return point.cwiseMax(lowest_).cwiseMin(highest_);
  }

  /// Shortens a step whose own running cost would be many times the game's usual costs. Off a stiff
  /// penalty, the gradient would otherwise throw the controls into a distant and costly valley.
  RowMatrix restrain(const RowMatrix& step) const {
    const double longest = std::sqrt(100 * game_.info().units.cost);
    return step * std::min(1.0, longest / step.norm());
  }

  struct Sample {
    double value;
    RowMatrix states;
  };

  Sample sample(const RowMatrix& point) const {
    const OpenLoopPlay play = play_from(point, Derivatives::none);
    return {play.costs_to_go(penalty_share_).row(0).sum(), play.states()};
  }

  /// Whether the way along `step` bulges above its chord. A step that jumped the penalty would
  /// leave this guess's valley unexplored.
  bool crosses_ridge(const RowMatrix& point, const RowMatrix& step, const Sample& from,
                     const Sample& to) const {
    constexpr double probe_spacing = 0.08;  // As a share of the domain.
    constexpr double max_probes = 64;
    double distance = 0;
    for (int i = 0; i < start_.size(); ++i) {
      distance = std::max(distance, (to.states - from.states).col(i).cwiseAbs().maxCoeff() /
                                        game_.info().domain.width(i));
    }
    const double slack = 0.05 * (from.value - to.value);
    const int pieces = count_pieces(std::min(distance / probe_spacing, max_probes), 1);
    for (int piece = 1; piece < pieces; ++piece) {
      const double share = static_cast<double>(piece) / pieces;
      if (sample(point + share * step).value > std::lerp(from.value, to.value, share) + slack)
        return true;
    }
    return false;
  }

  RowMatrix gradient(const RowMatrix& point) const {
    const OpenLoopPlay play = play_from(point, Derivatives::by_states_and_controls);
    RowMatrix sum = play.cost_gradients(0, penalty_share_);
    for (int player = 1; player < game_.info().players; ++player)
      sum += play.cost_gradients(player, penalty_share_);
    return sum.topRightCorner(point.rows(), point.cols()).cwiseProduct(units_);
  }

 private:
  OpenLoopPlay play_from(const RowMatrix& point, Derivatives derivatives) const {
    return {game_, start_, unscaled(point), substeps_, derivatives};
  }

  const Game& game_;
  const Eigen::VectorXd& start_;
  int substeps_;
  double penalty_share_;
  RowMatrix units_, lowest_, highest_;
};

double dot(const RowMatrix& a, const RowMatrix& b) { return a.cwiseProduct(b).sum(); }

/// Projected gradients with Barzilai-Borwein step lengths.
Seed minimise(const Potential& potential, int iterations, Seed seed) {
  constexpr double flatness = 1e-3;
  constexpr int max_halvings = 20;

  RowMatrix point = potential.scaled(seed.controls);
  RowMatrix gradient = potential.gradient(point);
  Potential::Sample here = potential.sample(point);
  const auto take = [&](RowMatrix& step) {
    for (int halving = 0; halving < max_halvings; ++halving, step /= 2) {
      Potential::Sample there = potential.sample(point + step);
      if (there.value < here.value + 1e-4 * dot(gradient, step) &&
          !potential.crosses_ridge(point, step, here, there)) {
        point += step;
        here = std::move(there);
        return true;
      }
    }
    return false;
  };

  double length = 0.02;
  for (int iteration = 0; iteration < iterations; ++iteration) {
    if ((potential.project(point - gradient) - point).squaredNorm() <=
        flatness * std::abs(here.value))
      break;
    RowMatrix step = potential.restrain(potential.project(point - length * gradient) - point);
    if (!take(step)) break;
    const RowMatrix previous = std::exchange(gradient, potential.gradient(point));
    const double curvature = dot(step, gradient - previous);
    length = curvature > 0 ? std::min(step.squaredNorm() / curvature, 1.0) : 1;
  }
  seed.controls = potential.unscaled(point);
  seed.potential = std::isfinite(here.value) ? here.value : std::numeric_limits<double>::infinity();
  return seed;
}

}  // namespace

Seed idle_seed(const Game& game, const BvpSettings& settings, const Eigen::VectorXd& start) {
  const double time = 0;
  const Eigen::VectorXd no_costate = 0 * start;
  Eigen::RowVectorXd idle(game.info().num_controls());
  game.run({}, OptimalControls<double>{.at = {{&time}, {start.data()}},
                                       .costates = {no_costate.data()},
                                       .controls = {idle.data()}});
  return {.controls = idle.replicate(settings.seed_periods, 1)};
}

Seed opening_seed(const Game& game, const BvpSettings& settings, const Eigen::VectorXd& start,
                  const std::vector<double>& guess) {
  // A guess only has to choose a way of passing. Held for longer, it would lead far from any play.
  constexpr double longest = 150;  // In the game's pace.
  const double share = std::min(1.0, longest * game.info().units.pace / game.info().horizon);
  Seed seed = idle_seed(game, settings, start);
  seed.controls.topRows(count_pieces(share * settings.seed_periods, 1)).rowwise() =
      Eigen::RowVectorXd::Map(guess.data(), std::ssize(guess));
  return seed;
}

Seed descend(const Game& game, const BvpSettings& settings, const Eigen::VectorXd& start,
             Seed seed) {
  // A rough guess costs more than a collision, so the first steps need a higher wall.
  constexpr double wall = 30;
  const Potential walled(game, settings, start, wall);
  // It stays up for as long as the cost falls fast.
  seed.potential = walled.sample(walled.scaled(seed.controls)).value;
  for (double before = INFINITY;
       before - seed.potential > std::abs(seed.potential) + game.info().units.cost;) {
    before = seed.potential;
    seed = minimise(walled, settings.seed_iterations / 6, std::move(seed));
  }
  // Both players of a pair pay its penalty, and the potential has it once.
  return minimise(Potential(game, settings, start, game.info().players > 1 ? 0.5 : 1),
                  settings.seed_iterations, std::move(seed));
}

std::vector<Seed> descended_guesses(const Game& game, const BvpSettings& settings,
                                    const Eigen::VectorXd& start) {
  std::vector<Seed> seeds;
  seeds.reserve(game.info().guesses.size());
  for (const auto& guess : game.info().guesses)
    seeds.push_back(descend(game, settings, start, opening_seed(game, settings, start, guess)));
  std::ranges::stable_sort(seeds, {}, &Seed::potential);
  return seeds;
}

Spline first_guess(const Game& game, const BvpSettings& settings, const PontryaginSystem& system,
                   const Eigen::VectorXd& start, const Seed& seed) {
  const int substeps = substeps_of(settings);
  const int steps = settings.seed_periods * substeps;
  RowMatrix controls(steps, seed.controls.cols());
  for (int k = 0; k < steps; ++k) controls.row(k) = seed.controls.row(k / substeps);
  const OpenLoopPlay play(game, start, controls, 1, Derivatives::by_states);
  RowMatrix costates(steps + 1, game.info().players * start.size());
  for (int player = 0; player < game.info().players; ++player)
    costates.middleCols(player * start.size(), start.size()) = play.cost_gradients(player);

  // Half of the nodes go by time, and half by the costates' bending.

  const RowMatrix changes = costates.bottomRows(steps) - costates.topRows(steps);
  Eigen::ArrayXd bending = Eigen::ArrayXd::Zero(steps);
  bending.tail(steps - 1) =
      (changes.bottomRows(steps - 1) - changes.topRows(steps - 1)).rowwise().norm().array().sqrt();
  const Eigen::ArrayXd shares =
      first_mesh_intervals / 2.0 * (1.0 / steps + bending / (bending.sum() + 1e-9));

  Spline guess;
  double due = 1;
  for (int k = 0; k <= steps; ++k) {
    if (due >= 1 || k == steps) {
      guess.times.push_back(game.info().horizon * k / steps);
      guess.values.push_back(system.pack(play.states().row(k), costates.row(k)));
      due = 0;
    }
    if (k < steps) due += shares[k];
  }
  return guess;
}

}  // namespace emp
