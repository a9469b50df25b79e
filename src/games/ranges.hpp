#pragma once

/// `game.ranges`: parameters that become states of the game. See `Ranged`.

#include "emp/games/game.hpp"

namespace emp {

struct RangedClass {
  detail::Ranges ranges;
  std::vector<int> offsets;  ///< Of each in the game's class.
};

/// Throws InputError for a range of anything but a real parameter that the class only stores.
RangedClass read_ranges(const Config& config, const detail::GameFactory& factory);

void add_ranged_states(const Binder& section, const detail::Ranges& ranges, GameInfo& info);

/// `Signature::picks`. It takes the keys that set them out of the resolved config.
std::vector<double> take_picks(const Binder& section, const detail::Ranges& ranges);

/// What is wrong with the parameters in a row of states, or else nothing.
std::string range_fault(const Signature& info, const double* state);

}  // namespace emp
