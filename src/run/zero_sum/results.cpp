#include "run/zero_sum/results.hpp"

#include <fmt/format.h>

#include "emp/run/tables.hpp"

namespace emp::zero_sum {

void write_solutions(const std::filesystem::path& file, const GameInfo& info,
                     const std::vector<Json>& scores) {
  std::vector<std::string> columns{"status",           "final_time",   "payoff",
                                   "final_time_error", "payoff_error", "path_error"};
  columns.insert(columns.end(), info.diagnostic_names.begin(), info.diagnostic_names.end());
  columns.insert(columns.end(), {"residual", "attempts", "seconds", "reason"});
  std::string csv = "start";
  for (const std::string& column : columns) csv += "," + csv_text(column);
  for (int start = 0; const Json& score : scores) {
    csv += fmt::format("\n{}", start++);
    for (const std::string& column : columns) {
      const Json cell = score.value(column, Json(""));
      const std::string number = cell.dump();  // With every digit, since errors reach 1e-12.
      csv += "," + (cell.is_string() ? csv_text(cell.get<std::string>())
                                     : number.substr(0, number.find("null")));
    }
  }
  write_file(file, csv + "\n");
}

}  // namespace emp::zero_sum
