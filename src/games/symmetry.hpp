#pragma once

#include "emp/games/game.hpp"

namespace emp {

/// Decides whether the players of a class that claims a symmetry are alike as configured, and fills
/// in `next_seat`. A ranged vector with an entry for each player moves with them if the game needs
/// it to.
void settle_symmetry(const Binder& section, const detail::Ranges& ranges, const Game& game,
                     GameInfo& info);

}  // namespace emp
