#pragma once

#include "emp/games/derivatives.hpp"
#include "emp/solvers/solutions.hpp"

namespace emp {

/// One play of the game with given controls, each row of them held for an equal period.
class OpenLoopPlay {
 public:
  OpenLoopPlay(const Game& game, const Eigen::VectorXd& start, const RowMatrix& controls,
               int substeps, Derivatives derivatives);

  int periods() const { return static_cast<int>(outcomes_.rows()); }

  /// A row for each node.
  const RowMatrix& states() const { return states_; }

  /// A row for each node, and a column for each player. P is scaled by `penalty_share`.
  RowMatrix costs_to_go(double penalty_share = 1) const;

  /// Infinite for a game without constraints.
  double least_gap() const;

  /// Every `stride`th node, as a converged solution whose controls are still to be set.
  Equilibrium sampled(int stride) const;
  /// Of one period's outcomes.
  Eigen::Map<const RowMatrix> jacobian(int period) const;
  /// The gradient of the player's cost by the state at each node, and then by that period's
  /// controls if the play has derivatives by them.
  RowMatrix cost_gradients(int player, double penalty_share = 1) const;

 private:
  const Game& game_;
  OutcomeLayout layout_;
  ControlPeriod control_period_;
  RowMatrix controls_;
  RowMatrix states_;
  RowMatrix outcomes_;
  RowMatrix jacobians_;
  RowMatrix terminal_jets_;
};

}  // namespace emp
