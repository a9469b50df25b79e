#pragma once

#include "emp/games/game.hpp"

namespace emp {

/// Binds `game.receding`, and fills in `recentring`. A road has no end, but a network's domain
/// does. So it finds the shifts of the state that change no rate and no gap, and the costs only by
/// constants. It refuses a game that depends on the time.
void bind_receding(const Binder& section, const Game& game, GameInfo& info);

}  // namespace emp
