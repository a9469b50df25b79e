#include "commands/zero_sum/results.hpp"

#include <fmt/format.h>

#include "commands/tables.hpp"

namespace emp::zero_sum {

void write_solutions(const std::filesystem::path& file, const GameInfo& info,
                     const std::vector<Json>& scores) {
  std::vector<std::string> columns{
      "start", "status", "final_time", "payoff", "final_time_error", "payoff_error", "path_error"};
  columns.insert(columns.end(), info.diagnostic_names.begin(), info.diagnostic_names.end());
  columns.insert(columns.end(), {"residual", "attempts", "seconds", "reason"});
  write_file(file, to_csv(columns, std::ssize(scores), [&](int64_t start) {
               std::vector cells{fmt::to_string(start)};
               for (const std::string& column : std::span(columns).subspan(1)) {
                 const Json cell = scores[start].value(column, Json(""));
                 const std::string number =
                     cell.dump();  // With every digit, since errors reach 1e-12.
                 cells.push_back(cell.is_string() ? csv_text(cell.get<std::string>())
                                                  : number.substr(0, number.find("null")));
               }
               return cells;
             }));
}

}  // namespace emp::zero_sum
