#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "emp/core/tensors.hpp"

namespace emp {

/// The named columns of a CSV file, as doubles: [rows, columns]. Other columns are ignored.
/// Throws InputError, with the line and column, for a cell that is not a finite number.
Tensor read_starts(const std::filesystem::path& path, const std::vector<std::string>& columns);

/// The same from text. `source` names it in messages.
Tensor parse_starts(std::string_view text, const std::string& source,
                    const std::vector<std::string>& columns);

}  // namespace emp
