#pragma once

#include "emp/games/game.hpp"

namespace emp {

/// Refuses, with an InputError, a game on which results would be silently wrong: one that is not
/// finite on its domain, whose derived control loses to a brute-force search, or that claims a
/// symmetry it does not have. It takes milliseconds.
void check_game(const Game& game);

}  // namespace emp
