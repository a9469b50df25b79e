#pragma once

/// The ground truth: an open-loop Nash equilibrium of the penalised game, from Pontryagin's
/// conditions.
///
///     ẋ = f(t, x, u),   q̇ᵢ = -∇ₓHᵢ,   uᵢ = argmin Hᵢ,   x(0) given,   qᵢ(T) = ∇gᵢ
///
/// A search on a coarse grid finds the ways of passing, and collocation solves the best of them. A
/// solution counts only if a fine simulation of its controls gives the same costs, because a mesh
/// can step over a short encounter. Of those that count, the one with the least summed value is
/// kept.

#include "solvers/collocation.hpp"
#include "solvers/start_solver.hpp"

namespace emp {

struct BvpSettings {
  CollocationOptions collocation;
  int seed_periods = 30;
  int seed_steps = 300;
  int seed_iterations = 60;
  int restarts = 0;
  double check_step = 0.005;  ///< The step of the fine simulation.
  /// Of its costs against the collocation's, relative to their size plus the game's unit of cost.
  double check_tolerance = 2e-3;
  double sample_period = 0.05;  ///< Of the solution that is returned.

  /// The resolution follows the game's pace, so a long horizon gets more steps.
  static BvpSettings defaults(const GameInfo& info);
  void parameters(const Binder& bind);
};

class BvpSolver final : public StartSolver {
 public:
  BvpSolver(const Game& game, const BvpSettings& settings);

  Equilibrium solve(const Eigen::VectorXd& start) const override;
  Equilibrium sketch(const Eigen::VectorXd& start) const override;
  Equilibrium polish(const Eigen::VectorXd& start, const RowMatrix& controls,
                     int substeps) const override;
  int sample_periods() const override;

 private:
  const Game& game_;
  BvpSettings settings_;
};

}  // namespace emp
