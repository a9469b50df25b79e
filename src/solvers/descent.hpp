#pragma once

/// Newton's method on a play: expand the game around it, solve that linear-quadratic game, and play
/// a share of the way to its equilibrium. The new play follows the equilibrium's gains, so unstable
/// dynamics do no harm.

#include "sim/sweep_kernels.hpp"
#include "solvers/play.hpp"

namespace emp {

/// The equilibrium δu = offsets + gains δx of the game's expansion around a path.
struct LocalEquilibrium {
  /// The path need not follow the dynamics. It has a row for each node, and for each period.
  /// `damping` is a cost for being a whole domain away from it, which shortens the step.
  LocalEquilibrium(const Game& of_game, RowMatrix path_states, RowMatrix path_controls,
                   const ControlPeriod& period, const NewtonGoal& goal, double penalty_share,
                   double damping = 0);
  LocalEquilibrium(const Play& play, const NewtonGoal& goal, double penalty_share,
                   double damping = 0)
      : LocalEquilibrium(play.game(), play.states(), play.controls(), play.control_period(), goal,
                         penalty_share, damping) {}

  /// Around one of the solutions, on the grid of its samples.
  static LocalEquilibrium around(const Game& game, const Solutions& solutions, int64_t row,
                                 int substeps, const NewtonGoal& goal, double penalty_share);

  /// The path's controls, and what the gains add for being `shift` away from it.
  Eigen::RowVectorXd tracking(int period, const Eigen::RowVectorXd& shift) const;

  /// The play that tracks the path, with `extra` added to its controls.
  Play play_with(const RowMatrix& extra) const;

  /// The play that tracks the path on another grid.
  Play followed(int periods, int substeps) const;

  const Game* game;
  ControlPeriod control_period;
  RowMatrix states;
  RowMatrix controls;
  RowMatrix outcomes;  ///< Of each period, with the penalties' terms.
  RowMatrix gains;
  RowMatrix offsets;
  RowMatrix jets;        ///< The active costates, with the players' jets side by side at each node.
  double decrement = 0;  ///< The rate at which the players' own costs fall along the step.
};

struct DescentOptions {
  NewtonGoal goal;
  double penalty_share = 1;
  int iterations = 60;
  double cost_tolerance = 1e-4;         ///< Of the decrement, as a share of the costs.
  double control_tolerance = INFINITY;  ///< Of the offsets, as a share of each control's range.
  double trust_region = INFINITY;       ///< Of the states' moves, as a share of the domain.
  std::function<bool(const Play&)> is_futile;  ///< If it is set, it is asked before each step.
};

/// Improves the play in place. It has converged when the whole step is small, whatever share of it
/// was taken.
SolverStatus descend(Play& play, const DescentOptions& options);

/// Nearly the same play, on periods of one integration step each.
Play resampled(const Play& play, int periods);

}  // namespace emp
