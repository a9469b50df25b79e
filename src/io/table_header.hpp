#pragma once

/// Finds how a table of numbers is laid out: its separator, its header and its columns.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/csv.hpp"

namespace emp {

struct WantedColumn {
  std::string name;
  bool is_required = true;
  std::string synonym;
};

struct TableHeader {
  char separator = ',';
  int line = 0;  ///< 0 if there is no header.
  std::size_t size = 0;
  std::vector<std::optional<std::size_t>> positions;  ///< For each wanted column.
  std::vector<std::string> units;                     ///< The names that carry one, as typed.
};

/// Any text may stand above the header, and the header may be a comment. With `may_be_absent`,
/// which needs every column to be required, a table of bare numbers with one cell for each column
/// has them in order. Throws InputError, with the columns wanted and found, if a required one is
/// missing or repeated.
TableHeader find_header(std::string_view text, const std::string& source,
                        const std::vector<WantedColumn>& wanted, bool may_be_absent);

/// Whether it begins with `#` or `%`.
bool looks_like_comment(const CsvRecord& record);

/// Drops the empty cells that a trailing separator leaves beyond the first `kept`.
void drop_trailing_cells(CsvRecord& record, std::size_t kept = 0);

}  // namespace emp
