#include "emp/run/starts_file.hpp"

#include <algorithm>
#include <regex>

#include <fmt/format.h>

#include "emp/core/errors.hpp"
#include "emp/core/files.hpp"
#include "emp/core/text.hpp"
#include "run/csv.hpp"

namespace emp {
namespace {

constexpr int max_file_mebibytes = 256;
constexpr int max_records_to_header = 20;

/// `D 1`, `d-1` and `d_1` are the same column.
std::string column_key(std::string_view name) {
  std::string key = lowercase(name);
  std::erase_if(key, [](char c) { return c == ' ' || c == '_' || c == '-'; });
  return key;
}

struct Header {
  char separator = ',';
  CsvRecord record;
  std::vector<std::string> keys;
  std::ptrdiff_t matches = -1;
};

/// The early record, under any separator, that names the most columns. A title may stand above it.
Header find_header(std::string_view text, const std::vector<std::string>& columns) {
  Header best;
  for (const char separator : {',', ';', '\t'}) {
    CsvReader reader(text, separator);
    Header header{.separator = separator};
    for (int i = 0; i < max_records_to_header && reader.next(header.record); ++i) {
      header.keys.clear();
      for (const std::string& cell : header.record.cells) header.keys.push_back(column_key(cell));
      header.matches = std::ranges::count_if(columns, [&](const std::string& name) {
        return std::ranges::count(header.keys, column_key(name)) > 0;
      });
      if (header.matches > best.matches) best = header;
    }
  }
  return best;
}

std::size_t position_of(const std::string& column, const Header& header,
                        const std::string& source) {
  const std::string key = column_key(column);
  const auto copies = std::ranges::count(header.keys, key);
  if (copies != 1) {
    throw InputError(fmt::format("{}:{}: the header has {} column '{}'", source, header.record.line,
                                 copies == 0 ? "no" : "more than one", column));
  }
  return std::ranges::find(header.keys, key) - header.keys.begin();
}

/// Reads cells as numbers with a decimal point or a decimal comma, but not both in one file.
class NumberReader {
 public:
  explicit NumberReader(const std::string& source) : source_(source) {}

  double read(std::string cell, int line, const std::string& column) {
    const auto fault = [&](std::string_view why) {
      return fmt::format("{}:{}: column '{}' holds '{:.40}', {}", source_, line, column, cell, why);
    };
    std::string digits = cell;
    std::ranges::replace(digits, ',', '.');
    const std::optional<double> number = parse_number(digits);
    if (!number) throw InputError(fault("which is not a finite number"));

    if (const std::size_t at = cell.find_first_of(",."); at != std::string::npos) {
      if (mark_ != 0 && mark_ != cell[at])
        throw InputError(fault("but the file mixes decimal points and commas"));
      mark_ = cell[at];
      static const std::regex grouped("[-+]?[1-9][0-9]{0,2},[0-9]{3}");
      if (mark_ == '.' || cell.size() > 8 || !std::regex_match(cell, grouped)) {
        is_decimal_ = true;
      } else if (doubt_.empty()) {
        doubt_ = fault(
            "whose comma may mark decimals or thousands. Write it with a point, or without the "
            "comma");
      }
    }
    return *number;
  }

  /// Throws if every comma in the file could be a thousands separator.
  void finish() const {
    if (!is_decimal_ && !doubt_.empty()) throw InputError(doubt_);
  }

 private:
  const std::string& source_;
  char mark_ = 0;
  bool is_decimal_ = false;
  std::string doubt_;
};

}  // namespace

Tensor parse_columns(std::string_view text, const std::string& source,
                     const std::vector<std::string>& columns, std::size_t max_rows) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  if (text.find('\0') != std::string_view::npos)
    throw InputError(source + " is not UTF-8 text. Save it as 'CSV UTF-8'");
  const Header header = find_header(text, columns);
  if (header.keys.empty()) throw InputError(source + " is empty");
  std::vector<std::size_t> positions;
  positions.reserve(columns.size());
  for (const std::string& column : columns)
    positions.push_back(position_of(column, header, source));

  CsvReader reader(text, header.separator);
  NumberReader numbers(source);
  std::vector<double> values;
  for (CsvRecord record; reader.next(record);) {
    if (reader.has_open_quote())
      throw InputError(fmt::format("{}:{}: a quote is never closed", source, record.line));
    if (record.line <= header.record.line) continue;
    if (values.size() == max_rows * columns.size())
      throw InputError(fmt::format("{} has more than the limit of {} rows", source, max_rows));
    while (record.cells.size() > header.keys.size() && record.cells.back().empty())
      record.cells.pop_back();
    if (record.cells.size() > header.keys.size()) {
      throw InputError(fmt::format(
          "{}:{}: {} cells under a header of {}. With decimal commas, separate cells by semicolons",
          source, record.line, record.cells.size(), header.keys.size()));
    }
    record.cells.resize(header.keys.size());
    for (std::size_t i = 0; i < columns.size(); ++i)
      values.push_back(numbers.read(record.cells[positions[i]], record.line, columns[i]));
  }
  numbers.finish();
  if (values.empty()) throw InputError(source + " has a header but no rows");
  return to_tensor(values, {-1, std::ssize(columns)});
}

Tensor read_columns(const std::filesystem::path& path, const std::vector<std::string>& columns,
                    std::size_t max_rows) {
  return parse_columns(read_file(path, max_file_mebibytes), path.string(), columns, max_rows);
}

}  // namespace emp
