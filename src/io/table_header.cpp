#include "io/table_header.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/progress.hpp"
#include "core/text.hpp"
#include "emp/core/errors.hpp"
#include "io/number_cell.hpp"

namespace emp {
namespace {

/// In the order in which they are tried.
constexpr std::array separators{',', ';', '\t', '|', ' '};
constexpr int max_records_to_header = 1000;  // Comments do not count.

/// `D 1`, `d-1`, `d.1`, `d(1)` and `d_1` are the same column.
std::string column_key(std::string_view name) {
  std::string key = lowercase(name);
  std::erase_if(key, [](char c) { return std::string_view(" _-.()[]").contains(c); });
  return key;
}

bool begins_unit(char c) { return c == '[' || c == '('; }

/// `v_1` for `v_1 [m/s]` and `v_1 (m/s)`.
std::string_view without_unit(std::string_view name) {
  if (!name.ends_with(']') && !name.ends_with(')')) return name;
  return {name.begin(), std::ranges::find_if(name, begins_unit)};
}

/// The record's cells as the names of columns.
std::vector<std::string> names_in(CsvRecord record, char separator) {
  if (looks_like_comment(record)) {
    std::string& first = record.cells.front();
    first.erase(0, first.find_first_not_of("#% "));
    first.erase(0, first.rfind(':') + 1);  // As in `# columns: d, v`.
  }
  if (separator != ' ') return record.cells;
  std::vector<std::string> names;
  for (const std::string& cell : record.cells) {
    if (cell.empty() || (names.empty() && cell.ends_with(':'))) continue;
    if (!names.empty() && begins_unit(cell.front())) {
      names.back() += " " + cell;
    } else {
      names.push_back(cell);
    }
  }
  return names;
}

/// The positions of the names that fit the column most closely, so that `t` and `T` can both be
/// one.
std::vector<std::size_t> positions_of(const WantedColumn& column,
                                      const std::vector<std::string>& names) {
  const std::string key = column_key(column.name);
  const auto closeness = [&](const std::string& name) {
    if (name == column.name) return 4;
    if (column_key(name) == key) return 3;
    const std::string bare = column_key(without_unit(name));
    if (bare == key) return 2;
    return !column.synonym.empty() && bare == column.synonym ? 1 : 0;
  };
  std::vector<std::size_t> positions;
  int best = 1;
  for (std::size_t i = 0; i < names.size(); ++i) {
    const int own = closeness(names[i]);
    if (own > best) positions.clear();
    if (own >= best) positions.push_back(i);
    best = std::max(best, own);
  }
  return positions;
}

struct HeaderCandidate {
  char separator = ',';
  int line = 0;
  std::vector<std::string> names;
  std::ptrdiff_t matches = -1;
  bool is_comment = true;

  auto rank() const { return std::tuple(matches, !is_comment, matches == 0 ? names.size() : 0); }
};

/// The early record, under any separator, that names the most required columns.
HeaderCandidate best_candidate(std::string_view text, const std::vector<WantedColumn>& required) {
  HeaderCandidate best;
  for (const char separator : separators) {
    CsvReader reader(text, separator);
    CsvRecord record;
    for (int seen = 0; seen < max_records_to_header && reader.next(record);) {
      HeaderCandidate candidate{.separator = separator,
                                .line = record.line,
                                .names = names_in(record, separator),
                                .is_comment = looks_like_comment(record)};
      candidate.matches = std::ranges::count_if(required, [&](const WantedColumn& column) {
        return !positions_of(column, candidate.names).empty();
      });
      seen += candidate.is_comment ? 0 : 1;
      if (candidate.rank() > best.rank()) best = std::move(candidate);
      if (best.matches == std::ssize(required) && !best.is_comment) return best;
    }
  }
  return best;
}

/// The first record after `line` that is no comment, if some separator cuts it into `size` numbers.
std::optional<std::pair<char, CsvRecord>> first_row_of_numbers(std::string_view text, int line,
                                                               std::size_t size) {
  for (const char separator : separators) {
    CsvReader reader(text, separator);
    for (CsvRecord record; reader.next(record);) {
      if (record.line <= line || looks_like_comment(record)) continue;
      drop_trailing_cells(record);
      if (record.cells.size() == size && std::ranges::all_of(record.cells, is_number_cell))
        return std::pair(separator, record);
      break;
    }
  }
  return std::nullopt;
}

/// pandas names the columns of a bare array 0, 1, 2, ...
bool counts_columns(const CsvRecord& record) {
  return record.cells.size() > 1 && std::ranges::all_of(record.cells, [&](const std::string& cell) {
           return cell == std::to_string(&cell - record.cells.data());
         });
}

std::string listed_names(const std::vector<std::string>& names) {
  return fmt::format("{:.400}", fmt::to_string(fmt::join(names, ", ")));
}

/// For a table that begins with one number for each of `names`.
std::optional<TableHeader> bare_layout(std::string_view text, const std::string& source,
                                       const std::vector<std::string>& names) {
  const auto row = first_row_of_numbers(text, 0, names.size());
  if (!row || counts_columns(row->second)) return std::nullopt;
  warn("{} has no header, so its columns are taken in the game's order: {}", source,
       listed_names(names));
  TableHeader header{.separator = row->first, .size = names.size()};
  for (std::size_t i = 0; i < names.size(); ++i) header.positions.emplace_back(i);
  return header;
}

}  // namespace

bool looks_like_comment(const CsvRecord& record) {
  return !record.begins_with_quote && record.cells.front().find_first_of("#%") == 0;
}

void drop_trailing_cells(CsvRecord& record, std::size_t kept) {
  while (record.cells.size() > kept && record.cells.back().empty()) record.cells.pop_back();
}

TableHeader find_header(std::string_view text, const std::string& source,
                        const std::vector<WantedColumn>& wanted, bool may_be_absent) {
  std::vector<WantedColumn> required;
  std::vector<std::string> required_names;
  for (const WantedColumn& column : wanted) {
    if (!column.is_required) continue;
    required.push_back(column);
    required_names.push_back(column.name);
  }
  const HeaderCandidate best = best_candidate(text, required);
  if (best.matches < 0) throw InputError(source + " is empty");

  if (best.matches == 0 && may_be_absent) {
    if (const auto header = bare_layout(text, source, required_names)) return *header;
  }

  TableHeader header{.separator = best.separator, .line = best.line, .size = best.names.size()};
  // NumPy writes a header as it is given, whatever separates the numbers.
  if (const auto row = first_row_of_numbers(text, header.line, header.size); row && best.is_comment)
    header.separator = row->first;
  for (const WantedColumn& column : wanted) {
    const std::vector<std::size_t> positions = positions_of(column, best.names);
    if (positions.size() > 1 || (positions.empty() && column.is_required)) {
      throw InputError(fmt::format("{}:{}: the header has {} column '{}'. Wanted: {}. Found: {}",
                                   source, best.line, positions.empty() ? "no" : "more than one",
                                   column.name, listed_names(required_names),
                                   listed_names(best.names)));
    }
    header.positions.emplace_back();
    if (positions.empty()) continue;
    header.positions.back() = positions.front();
    if (const std::string& name = best.names[positions.front()];
        without_unit(name) != name && column_key(name) != column_key(column.name))
      header.units.push_back(name);
  }
  return header;
}

}  // namespace emp
