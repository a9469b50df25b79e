#pragma once

/// Reads columns of numbers from a table as people, spreadsheets, NumPy, MATLAB and R save it.
/// Whatever it leaves out or assumes, it logs as a warning.

#include <filesystem>
#include <span>

#include "io/table_header.hpp"

namespace emp {

struct TableRequest {
  std::vector<WantedColumn> columns;
  std::size_t max_rows = 0;
  bool may_lack_header = false;
};

struct NumberTable {
  std::vector<bool> has_column;
  /// Row by row. A column that is not required has NaN where it holds no number.
  std::vector<double> values;
  std::vector<int> lines;  ///< Of each row.

  std::span<const double> row(std::size_t index) const {
    return std::span(values).subspan(index * has_column.size(), has_column.size());
  }
};

/// Throws InputError, with the line and column, for a required cell that is not a finite number.
/// `source` names the text in messages.
NumberTable parse_table(std::string_view bytes, const std::string& source,
                        const TableRequest& request);
NumberTable read_table(const std::filesystem::path& path, const TableRequest& request);

}  // namespace emp
