#pragma once

#include "solvers/level_set/grid.hpp"

namespace emp::level_set {

/// The coefficients of the transport under the controls of one period.
struct Flow {
  /// In nodes a second: [1, axes, size], or [P, axes, size] where each player has its own budget.
  Tensor velocities;
  Tensor cost_rates;  ///< l + P: [P, size]. Only for the penalised game.
  // For the equation `reach`: narrower bounds than the game's, and each field's floor.
  const Box* bounds = nullptr;
  Rows<const float> floors;
};

/// The first slice at which V counts as safe, or the number of slices. `node` is V at the lowest
/// budget. V may exceed zero by one cell of the budget, since the scheme smears its kink there.
int first_safe_slice(const Grid& grid, const float* node);

/// Chooses the controls at every node from `values` [P, size], and writes the flow. Returns the
/// largest sum of speeds over the axes.
double choose_controls(const Game& game, const Grid& grid, const Tensor& values, double time,
                       const Flow& flow);

}  // namespace emp::level_set
