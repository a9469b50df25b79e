#pragma once

#include "solvers/ilq.hpp"
#include "solvers/level_set.hpp"

namespace emp {

/// Sharpens a penalised level set's answer at single starts.
///
/// No affordable grid resolves the penalty's wall, so the grid's players keep too wide of it and
/// its values are too high. The grid still knows the way of passing. So its opening controls start
/// iterative LQ, which finds the same feedback equilibrium without a grid.
class GridPolisher final : public StartSolver {
 public:
  /// It refers to its arguments.
  GridPolisher(const Game& game, const LevelSet& grid, const IlqSolver& local)
      : game_(game), grid_(grid), local_(local) {}

  Equilibrium solve(const Eigen::VectorXd& start) const override;
  int sample_periods() const override { return local_.sample_periods(); }

 private:
  const Game& game_;
  const LevelSet& grid_;
  const IlqSolver& local_;
};

}  // namespace emp
