#pragma once

#include "emp/core/random.hpp"
#include "solvers/play.hpp"

namespace emp {

/// Changes to a play's controls, measured by what they would cost in effort.
class Waves {
 public:
  /// Takes each control's curvature in its own player's running cost at that state and controls.
  Waves(const Game& game, const double* state, const double* controls);

  /// `change` has a row for each of the horizon's equal periods.
  double effort_of(const RowMatrix& change) const;

  /// A wave on each control, of between one and `most_turns` half-turns over the horizon.
  RowMatrix draw(const RandomStream& random, int periods, double effort, double most_turns) const;

 private:
  double horizon_;
  Eigen::VectorXd curvatures_;
};

}  // namespace emp
