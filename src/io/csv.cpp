#include "io/csv.hpp"

#include <algorithm>

namespace emp {

bool CsvReader::next(CsvRecord& record) {
  while (!text_.empty()) {
    record.line = line_;
    record.cells.clear();
    record.begins_with_quote = text_.starts_with('"');
    for (bool goes_on = true; goes_on;) {
      std::string& cell = record.cells.emplace_back();
      goes_on = read_cell(cell);
      cell.erase(cell.find_last_not_of(" \t") + 1);
    }
    if (!std::ranges::all_of(record.cells, &std::string::empty)) return true;
  }
  return false;
}

bool CsvReader::skip(char expected) {
  const bool is_next = text_.starts_with(expected);
  if (is_next) text_.remove_prefix(1);
  return is_next;
}

bool CsvReader::read_cell(std::string& cell) {
  while (!text_.empty()) {
    const char c = text_.front();
    text_.remove_prefix(1);
    const bool ends_line = c == '\n' || c == '\r';
    if (c == '\r') skip('\n');
    if (ends_line) ++line_;

    const bool is_blank = c == ' ' || c == '\t';
    const bool separates = separator_ == ' ' ? is_blank && !cell.empty() : c == separator_;
    if (is_quoted_) {
      is_quoted_ = c != '"' || skip('"');
      if (is_quoted_) cell += c;
    } else if (separates || ends_line) {
      return !ends_line;
    } else if (cell.empty() && c == '"') {
      is_quoted_ = true;
    } else if (!cell.empty() || !is_blank) {
      cell += c;
    }
  }
  return false;
}

}  // namespace emp
