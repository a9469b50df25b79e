#pragma once

/// The ground truth: an open-loop Nash equilibrium of the penalised game, from Pontryagin's
/// conditions.
///
///     ẋ = f(t, x, u),   q̇ᵢ = -∇ₓHᵢ,   uᵢ = argmin Hᵢ,   x(0) given,   qᵢ(T) = ∇gᵢ
///
/// Each of the game's guesses is improved by descent, and then solved by collocation. A solution
/// counts only if a fine simulation of its controls gives the same costs, because a mesh can step
/// over a short encounter. Of those that count, the one with the least summed value is kept.

#include <string_view>

#include "emp/games/game.hpp"
#include "emp/solvers/collocation.hpp"

namespace emp {

struct BvpSettings {
  CollocationOptions collocation;
  int seed_steps = 300;       ///< Integration steps over the horizon during the descent.
  int seed_iterations = 60;   ///< Of the descent.
  double check_step = 0.005;  ///< The step of the fine simulation.
  double check_tolerance =
      2e-3;  ///< Of its costs against the collocation's, relative to 1 + their size.
  double sample_period = 0.05;  ///< Of the solution that is returned.

  void parameters(const Binder& bind);
};

enum class BvpStatus : std::uint8_t {
  converged,
  diverged,    ///< Newton's method failed from every guess.
  mesh_limit,  ///< The tolerance needs more than `max_nodes`.
  unverified,  ///< The fine simulation disagrees with the collocation.
};

std::string_view name_of(BvpStatus status);

/// The matrices have a row for each sample time, from 0 to the horizon. They are empty on failure.
struct Equilibrium {
  BvpStatus status = BvpStatus::diverged;
  RowMatrix states;
  RowMatrix controls;
  RowMatrix costs_to_go;  ///< A column for each player. The first row holds the game's values.
  double least_gap = 0;
  double seconds = 0;
};

/// The number of intervals between sample times.
int sample_periods(const GameInfo& info, const BvpSettings& settings);

/// Solves for one start, on the calling thread.
class BvpSolver {
 public:
  BvpSolver(const Game& game, const BvpSettings& settings);

  Equilibrium solve(const Eigen::VectorXd& start) const;

 private:
  const Game& game_;
  BvpSettings settings_;
  std::vector<int> active_costates_;
};

}  // namespace emp
