#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "emp/core/tensors.hpp"

namespace emp {

inline constexpr std::size_t max_starts = 100'000;

/// The named columns of a CSV file, as doubles: [rows, columns]. Other columns are ignored.
/// Throws InputError, with the line and column, for a cell that is not a finite number.
Tensor read_columns(const std::filesystem::path& path, const std::vector<std::string>& columns,
                    std::size_t max_rows = max_starts);

/// The same from text. `source` names it in messages.
Tensor parse_columns(std::string_view text, const std::string& source,
                     const std::vector<std::string>& columns, std::size_t max_rows = max_starts);

}  // namespace emp
