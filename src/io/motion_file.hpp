#pragma once

#include <filesystem>
#include <map>

#include "emp/games/batched.hpp"

namespace emp {

/// The plays in a file like `trajectories.csv`, by their start numbers, up to the time `until`. A
/// state that has no column or no number is NaN. Parameters and controls are not read.
std::map<int64_t, States> read_motions(const std::filesystem::path& path, const Signature& game,
                                       double until);

}  // namespace emp
