#include "report/summary.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

namespace emp {

std::string Summary::text() const {
  std::string text = fmt::format("Verdict: {}\n", name_of(verdict.status()));
  for (const Verdict::Reason& reason : verdict.reasons)
    text += fmt::format("  - {}\n    {}\n", reason.finding, reason.advice);
  text += fmt::format("\n{}\n", title);
  for (const std::string& note : notes) text += note + "\n";

  for (const Table& table : tables) {
    std::size_t width = 18;
    for (const std::string& column : table.columns) width = std::max(width, column.size());
    for (const Row& row : table.rows) {
      for (std::size_t i = 0; i + 1 < row.cells.size(); ++i)
        width = std::max(width, row.cells[i].size());
    }
    const auto add_line = [&](const std::string& label, const std::vector<std::string>& cells) {
      std::string line = fmt::format("{:<48}", label);
      for (const std::string& cell : cells) line += fmt::format(" {:<{}} ", cell, width);
      text += line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
    };
    text += "\n";
    add_line(table.title, table.columns);
    for (const Row& row : table.rows) add_line("  " + row.label, row.cells);
  }
  return text;
}

std::string figure(const Json& number, int digits) {
  if (!number.is_number() || !std::isfinite(number.get<double>())) return "-";
  return fmt::format("{:.{}g}", number.get<double>(), digits);
}

std::string percent(const Json& share) {
  return figure(share) == "-" ? "-" : figure(100 * share.get<double>(), 3) + "%";
}

std::string out_of(const Json& part, const Json& whole) {
  return fmt::format("{} of {}", part.get<int64_t>(), whole.get<int64_t>());
}

std::string title_of_run(const Json& metrics) {
  const auto text = [&](const char* key) { return metrics[key].get<std::string>(); };
  return fmt::format("{}, {} ({}), seed {}, on {}", text("game"), text("method"), text("profile"),
                     metrics["seed"].dump(), text("device"));
}

}  // namespace emp
