#pragma once

/// Iterative linear-quadratic games (Fridovich-Keil et al., 2020): a local feedback Nash
/// equilibrium of the penalised game.
///
/// Each iteration expands the game around a trajectory, solves that LQ game's coupled Riccati
/// equations for δu = -P δx - α, and plays a share of α. It has converged when α is small, whatever
/// the share: a tiny step alone proves nothing.

#include "emp/solvers/bvp.hpp"

namespace emp {

struct IlqSettings {
  enum class Guesses : std::uint8_t {
    idle,       ///< The controls that cost least, as in the authors' code.
    descended,  ///< The game's guesses after the BVP solver's descent, best first, and then idle.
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
  int sample_periods() const override;

  /// From one constant joint control, in place of the game's guesses.
  Equilibrium solve_from_guess(const Eigen::VectorXd& start,
                               const std::vector<double>& guess) const;

 private:
  Equilibrium solve_from(const Eigen::VectorXd& start, const RowMatrix& guess) const;
  Equilibrium solve_from(const Eigen::VectorXd& start, const RowMatrix& guess, double step) const;

  const Game& game_;
  IlqSettings settings_;
  BvpSettings bvp_;
};

}  // namespace emp
