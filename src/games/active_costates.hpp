#pragma once

#include "emp/games/game.hpp"

namespace emp {

/// `GameInfo::active_costates`, from the dynamics' Jacobians over the domain.
std::vector<int> find_active_costates(const Game& game);

}  // namespace emp
