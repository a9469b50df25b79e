#include "io/number_cell.hpp"

#include <algorithm>
#include <regex>

#include "core/text.hpp"

namespace emp {

std::optional<NumberCell> parse_number_cell(std::string cell) {
  constexpr std::size_t longest_grouped = 40;  // std::regex recurses on each character.
  if (cell.starts_with('(') && cell.ends_with(')')) {
    cell = "-" + cell.substr(1, cell.size() - 2);
  } else if (cell.ends_with('-')) {
    cell = "-" + cell.substr(0, cell.size() - 1);
  }

  NumberCell number;
  if (cell.find_first_of(", ") != std::string::npos && cell.size() <= longest_grouped) {
    static const std::regex grouped(
        R"([-+]?[1-9]\d{0,2}((,\d{3})+\.\d+|(\.\d{3})+,\d+|( \d{3})+([.,]\d+)?))");
    static const std::regex ambiguous(R"([-+]?[1-9]\d{0,2},\d{3})");
    number.is_ambiguous = std::regex_match(cell, ambiguous);
    if (std::regex_match(cell, grouped)) std::erase(cell, char{cell[cell.find_first_of(",. ")]});
  }
  if (const std::size_t mark = cell.find_first_of(",."); mark != std::string::npos) {
    number.decimal_mark = cell[mark];
    cell[mark] = '.';
  }
  const std::optional<double> value = parse_number(cell);
  if (!value) return std::nullopt;
  number.value = *value;
  return number;
}

}  // namespace emp
