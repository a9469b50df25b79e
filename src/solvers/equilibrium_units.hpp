#pragma once

#include <functional>

#include "emp/games/game.hpp"

namespace emp {

/// A game's units, from its equilibria at a few starts that nothing is scored on. The penalty
/// follows the units and the equilibria follow the penalty, so this takes a few passes from `rough`
/// ones.
///
/// A gap's scale sets the thickness of its wall, and with it the margin that plays keep. A network
/// cannot follow a thin wall closely. So where a constraint is active and its margin is cheap, the
/// scale is raised up to fourfold.
Units units_at_equilibria(const std::function<std::shared_ptr<const Game>(const Units&)>& game_with,
                          const Units& rough);

}  // namespace emp
