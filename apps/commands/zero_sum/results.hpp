#pragma once

#include <filesystem>

#include "emp/core/json.hpp"
#include "emp/games/zero_sum/game.hpp"

namespace emp::zero_sum {

/// A row for each of `scores`.
void write_solutions(const std::filesystem::path& file, const GameInfo& info,
                     const std::vector<Json>& scores);

}  // namespace emp::zero_sum
