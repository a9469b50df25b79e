#pragma once

#include "emp/games/game.hpp"

namespace emp {

/// The result of one check of a game.
struct Finding {
  enum class Level : std::uint8_t {
    fine,
    advice,  ///< Results may be poor.
    fault,   ///< Results would be wrong, or there would be none.
  };

  std::string check;
  Level level = Level::fine;
  std::string text;  ///< What was found, and what to change.
};

/// Whether the game is finite on its domain, its derived control beats a brute-force search, and
/// its symmetry holds. It takes milliseconds.
std::vector<Finding> quick_checks(const Game& game);

/// Throws the first fault among those as an InputError.
void check_game(const Game& game);

/// Compares the derivatives from dual numbers with finite differences.
Finding check_derivatives(const Game& game);

/// Whether the game is the same when the players move on by one seat.
bool has_its_symmetry(const Game& game);

}  // namespace emp
