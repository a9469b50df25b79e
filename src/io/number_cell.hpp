#pragma once

#include <optional>
#include <string>

namespace emp {

/// A finite number as a spreadsheet shows it, with a decimal point or comma.
struct NumberCell {
  double value = 0;
  char decimal_mark = 0;      ///< 0 if it has none.
  bool is_ambiguous = false;  ///< Its comma may as well mark thousands, as in `1,250`.
};

/// Besides what `parse_number` takes: `1,5`, `1,016.5`, `1.016,5`, `1 016.5`, `(2.5)` and `2.5-`.
std::optional<NumberCell> parse_number_cell(std::string cell);

inline bool is_number_cell(const std::string& cell) { return parse_number_cell(cell).has_value(); }

}  // namespace emp
