#include "io/number_table.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/files.hpp"
#include "core/pasted_text.hpp"
#include "core/progress.hpp"
#include "core/text.hpp"
#include "emp/core/errors.hpp"
#include "io/number_cell.hpp"

namespace emp {
namespace {

constexpr int max_table_mebibytes = 256;

/// Text such as `m/s` or `-`, and not a number that is missing or mistyped.
bool may_be_unit(const std::string& cell) {
  constexpr std::array missing{"nan", "na", "n/a", "inf", "-inf", "infinity", "null", "none"};
  const bool has_leading_number = cell.find_first_of("0123456789") == cell.find_first_not_of("+-.");
  return cell.starts_with("1/") || cell.find_first_not_of('-') == std::string::npos ||
         (!has_leading_number && !is_number_cell(cell) && !cell.starts_with('#') &&
          !std::ranges::contains(missing, lowercase(cell)));
}

class TableParser {
 public:
  TableParser(const std::string& source, const TableRequest& request, TableHeader header)
      : source_(source), request_(request), header_(std::move(header)) {
    for (const auto& position : header_.positions)
      table_.has_column.push_back(position.has_value());
  }

  NumberTable parse(std::string_view text) {
    CsvReader reader(text, header_.separator);
    for (CsvRecord record; reader.next(record);) {
      if (reader.has_open_quote()) refuse(record, "a quote is never closed");
      if (record.line <= header_.line) continue;
      drop_trailing_cells(record, header_.separator == ' ' ? 0 : header_.size);
      if (is_comment(record)) {
        if (record.cells.size() >= header_.size && is_number_cell(record.cells.back()))
          commented_rows_.push_back(record.line);
        continue;
      }
      fit_to_header(record);
      if (!takes_units(record)) add(record);
    }
    if (!is_decimal_ && !doubt_.empty()) throw InputError(doubt_);
    if (table_.lines.empty()) throw InputError(source_ + " has a header but no rows");
    drop_total();
    if (!commented_rows_.empty()) {
      warn("{}:{}: this row is a comment, and is left out ({} in all)", source_,
           commented_rows_.front(), commented_rows_.size());
    }
    if (!header_.units.empty()) {
      warn("{}: units are not converted, so these must be the game's own: {}", source_,
           fmt::join(header_.units, ", "));
    }
    return std::move(table_);
  }

 private:
  [[noreturn]] void refuse(const CsvRecord& record, std::string_view why) const {
    throw InputError(fmt::format("{}:{}: {}", source_, record.line, why));
  }

  /// A whole row may also begin with a label such as `#1`, or with an error such as `#N/A`.
  bool is_comment(const CsvRecord& record) const {
    if (!looks_like_comment(record)) return false;
    const std::string rest = record.cells.front().substr(1);
    if (record.cells.size() < header_.size || rest.empty() || rest.starts_with(' ')) return true;
    return std::ranges::contains(header_.positions, std::optional<std::size_t>(0)) &&
           is_number_cell(rest);
  }

  /// R writes a name before each row, and none for that column. A decimal comma adds a cell too.
  bool begins_with_row_name(const CsvRecord& record) const {
    if (header_.line == 0 || record.cells.size() != header_.size + 1) return false;
    const std::string& first = record.cells.front();
    if (!is_number_cell(first))
      return std::ranges::contains(header_.positions, std::optional<std::size_t>(0));
    const auto has_point = [](const std::string& cell) { return cell.contains('.'); };
    return (record.begins_with_quote && first.find_first_of(".,") == std::string::npos) ||
           (first == std::to_string(table_.lines.size() + 1) &&
            (header_.separator != ',' || std::ranges::any_of(record.cells, has_point)));
  }

  void fit_to_header(CsvRecord& record) {
    if (table_.lines.empty()) has_row_names_ = begins_with_row_name(record);
    const std::size_t size = header_.size + (has_row_names_ ? 1 : 0);
    // Otherwise a short row lacks its last cells. Here it may lack any.
    const bool must_be_whole = has_row_names_ || header_.separator == ' ';
    if (record.cells.size() > size || (record.cells.size() < size && must_be_whole)) {
      refuse(record,
             fmt::format("{} cells where the table has {} columns{}", record.cells.size(), size,
                         header_.separator == ',' && record.cells.size() > size
                             ? ". With decimal commas, separate cells by semicolons"
                             : ""));
    }
    if (has_row_names_) record.cells.erase(record.cells.begin());
    record.cells.resize(header_.size);
  }

  /// Whether this is a row of units right below the header.
  bool takes_units(const CsvRecord& record) {
    if (!std::exchange(is_first_row_, false) || !std::ranges::all_of(record.cells, may_be_unit))
      return false;
    for (std::size_t i = 0; i < request_.columns.size(); ++i) {
      if (const auto position = header_.positions[i]) {
        header_.units.push_back(
            fmt::format("{} [{:.40}]", request_.columns[i].name, record.cells[*position]));
      }
    }
    return true;
  }

  void add(const CsvRecord& record) {
    if (table_.lines.size() == request_.max_rows) {
      throw InputError(
          fmt::format("{} has more than the limit of {} rows", source_, request_.max_rows));
    }
    for (std::size_t i = 0; i < request_.columns.size(); ++i) {
      const auto position = header_.positions[i];
      table_.values.push_back(
          position ? number_in(record.cells[*position], record.line, request_.columns[i]) : NAN);
    }
    table_.lines.push_back(record.line);
    is_last_row_a_total_ = std::ranges::any_of(record.cells, [](const std::string& cell) {
      const std::string label = lowercase(cell);
      return label.starts_with("total") || label == "grand total" || label == "sum";
    });
  }

  /// A file has decimal points or decimal commas, and not both.
  double number_in(const std::string& cell, int line, const WantedColumn& column) {
    const auto fault = [&](std::string_view why) {
      return fmt::format("{}:{}: column '{}' holds '{:.40}', {}", source_, line, column.name, cell,
                         why);
    };
    const std::optional<NumberCell> number = parse_number_cell(cell);
    if (!number && !column.is_required) return NAN;
    if (!number) throw InputError(fault("which is not a finite number"));
    if (number->decimal_mark == 0) return number->value;

    if (decimal_mark_ != 0 && decimal_mark_ != number->decimal_mark)
      throw InputError(fault("but the file mixes decimal points and commas"));
    decimal_mark_ = number->decimal_mark;
    if (!number->is_ambiguous) {
      is_decimal_ = true;
    } else if (doubt_.empty()) {
      doubt_ = fault(
          "whose comma may mark decimals or thousands. Write it with a point, or without the "
          "comma");
    }
    return number->value;
  }

  /// Leaves out a last row that is labelled as a total, if it is one.
  void drop_total() {
    const std::size_t last = table_.lines.size() - 1;
    if (!is_last_row_a_total_ || last == 0) return;
    for (std::size_t column = 0; column < request_.columns.size(); ++column) {
      double sum = 0;
      double size = 0;
      for (std::size_t row = 0; row < last; ++row) {
        sum += table_.row(row)[column];
        size += std::abs(table_.row(row)[column]);
      }
      if (std::abs(sum - table_.row(last)[column]) > 0.01 * size) return;
    }
    warn("{}:{}: this row is the total of the rows above, and is left out", source_,
         table_.lines.back());
    table_.lines.pop_back();
    table_.values.resize(last * request_.columns.size());
  }

  const std::string& source_;
  const TableRequest& request_;
  TableHeader header_;
  NumberTable table_;
  std::vector<int> commented_rows_;
  bool is_first_row_ = true;
  bool has_row_names_ = false;
  bool is_last_row_a_total_ = false;
  char decimal_mark_ = 0;
  bool is_decimal_ = false;  ///< Some number shows that its mark is no thousands separator.
  std::string doubt_;
};

}  // namespace

NumberTable parse_table(std::string_view bytes, const std::string& source,
                        const TableRequest& request) {
  if (bytes.contains('\0')) throw InputError(source + " is not UTF-8 text. Save it as 'CSV UTF-8'");
  const std::string text = as_typed(bytes);
  return TableParser(source, request,
                     find_header(text, source, request.columns, request.may_lack_header))
      .parse(text);
}

NumberTable read_table(const std::filesystem::path& path, const TableRequest& request) {
  return parse_table(read_file(path, max_table_mebibytes), path.string(), request);
}

}  // namespace emp
