#pragma once

#include "emp/games/game.hpp"
#include "learners/emp/settings.hpp"

namespace emp {

/// The weight of each slot of each player's jet in the gradient losses: [P, 1, 2 + x].
///
/// An error Δq in a component that sets the player's own control costs it (f_u Δq)² / (2 l_uu) a
/// second. Such components are weighted by the root of that factor, which needs no common unit for
/// the controls. All others get `losses.other_gradients` times the mean of those weights.
Tensor gradient_weights(const Game& game, const EmpSettings& settings);

}  // namespace emp
