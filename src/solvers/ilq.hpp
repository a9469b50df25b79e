#pragma once

/// Iterative linear-quadratic games (Fridovich-Keil et al., 2020): a local feedback Nash
/// equilibrium of the penalised game.
///
/// It is the descent of `descent.hpp` on a fine grid, with the feedback form of the Riccati
/// equations.

#include "solvers/bvp.hpp"

namespace emp {

class Play;

struct IlqSettings {
  enum class Guesses : std::uint8_t {
    idle,       ///< The controls that cost least, as in the authors' code.
    descended,  ///< What the BVP solver's search finds, best first, and then idle.
  };

  double step = 0.01;
  int max_iterations = 200;
  double tolerance = 1e-3;  ///< Of α, as a share of each control's range.
  double trust_region =
      0.05;  ///< How far a state may move in an iteration, as a share of the domain.
  bool clips_hessians = true;  ///< Drops the penalty's negative curvature.
  Guesses guesses = Guesses::descended;

  void parameters(const Binder& bind, const GameInfo& info);
};

class IlqSolver final : public StartSolver {
 public:
  /// `bvp` gives the descent, the sample period and the step of the final simulation.
  IlqSolver(const Game& game, const IlqSettings& settings, const BvpSettings& bvp);

  Equilibrium solve(const Eigen::VectorXd& start) const override;
  Equilibrium polish(const Eigen::VectorXd& start, const RowMatrix& controls,
                     int substeps) const override;
  int sample_periods() const override;

  /// From one constant joint control, in place of the game's guesses.
  Equilibrium solve_from_guess(const Eigen::VectorXd& start,
                               const std::vector<double>& guess) const;

 private:
  Equilibrium solve_near(const Play& rough) const;

  const Game& game_;
  IlqSettings settings_;
  BvpSettings bvp_;
};

}  // namespace emp
