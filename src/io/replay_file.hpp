#pragma once

#include <string>

#include "emp/games/game.hpp"
#include "emp/sim/simulator.hpp"

namespace emp {

/// The recorded controls of every player but the run's own.
struct Replay {
  Tensor controls;    ///< Doubles, [K, N, u]. They are zero for that player.
  Tensor is_covered;  ///< [N]: whether the file has rows for that start.
};

/// Reads a file like `trajectories.csv`, in which each row holds from its `t` on. Row i of `starts`
/// [N, x] is start number i. A file with one script serves all starts.
///
/// Throws InputError for a file that covers no start, whose states at t = 0 are not those starts,
/// or whose times or controls cannot be this game's.
Replay read_replay(const std::string& file, const GameInfo& info, const TimeGrid& grid,
                   const Tensor& starts, int own_seat = 0);

}  // namespace emp
