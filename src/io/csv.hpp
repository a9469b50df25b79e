#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace emp {

struct CsvRecord {
  int line = 0;                    ///< Where it begins, from 1.
  std::vector<std::string> cells;  ///< Without their quotes and outer spaces.
  bool begins_with_quote = false;
};

/// Reads CSV (RFC 4180) one record at a time, with any line ending. With a space as the
/// separator, any run of spaces and tabs separates.
class CsvReader {
 public:
  CsvReader(std::string_view text, char separator) : text_(text), separator_(separator) {}

  /// Skips records whose cells are all empty. False at the end of the text.
  bool next(CsvRecord& record);

  /// Whether the text ended inside a quoted cell.
  bool has_open_quote() const { return is_quoted_; }

 private:
  /// Whether the record goes on after the cell.
  bool read_cell(std::string& cell);
  bool skip(char expected);

  std::string_view text_;
  char separator_;
  int line_ = 1;
  bool is_quoted_ = false;
};

}  // namespace emp
