#pragma once

#include "emp/games/game.hpp"

namespace emp {

/// For a game without `guesses`: the controls that cost least, and an effort from there toward each
/// corner of the bounds. An effort is no larger than a few times the game's usual cost pays for,
/// since a descent from a wild guess ends in a wild equilibrium.
std::vector<std::vector<double>> default_guesses(const Game& game);

}  // namespace emp
