#pragma once

#include <vector>

#include "solvers/open_loop.hpp"

namespace emp {

/// δu = -gains δx - offsets, at each period.
struct AffineStrategies {
  std::vector<RowMatrix> gains;
  RowMatrix offsets;
};

/// The feedback Nash equilibrium of the game's linear-quadratic expansion around `play`, which must
/// have derivatives by states and controls. A control that would leave its bounds is held on them.
AffineStrategies solve_lq_game(const Game& game, const OpenLoopPlay& play,
                               const RowMatrix& controls, bool clips_hessians);

}  // namespace emp
