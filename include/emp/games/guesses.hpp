#pragma once

#include "emp/games/game.hpp"

namespace emp {

/// Openings for a game without `guesses`: the controls that cost least, and efforts from there
/// along orthogonal patterns of signs. Their number grows with the controls', and not
/// exponentially. An effort is no larger than a few times the game's usual cost pays for.
std::vector<std::vector<double>> default_guesses(const Game& game);

}  // namespace emp
