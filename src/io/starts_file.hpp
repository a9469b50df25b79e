#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "emp/core/tensors.hpp"
#include "emp/games/signature.hpp"

namespace emp {

inline constexpr std::size_t max_starts = 100'000;

/// A starts file, as doubles: [starts, x]. Row i is start number i. Without a header the columns
/// are in the game's order. Starts far outside the domain are logged with their lines.
Tensor read_starts(const std::filesystem::path& path, const Signature& game,
                   std::size_t max_rows = max_starts);

/// The named columns of a CSV file, as doubles: [rows, columns]. Other columns are ignored.
/// Throws InputError, with the line and column, for a cell that is not a finite number.
Tensor read_columns(const std::filesystem::path& path, const std::vector<std::string>& columns,
                    std::size_t max_rows = max_starts);

}  // namespace emp
