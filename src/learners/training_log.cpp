#include "emp/learners/training_log.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace emp {

std::string to_csv(const TrainingLog& log) {
  std::vector<std::string> columns;
  std::string csv = "stage,step,seconds";
  for (const LogRow& row : log) {
    for (const auto& [name, value] : row.figures) {
      if (std::ranges::find(columns, name) != columns.end()) continue;
      columns.push_back(name);
      csv += "," + name;
    }
  }
  for (const LogRow& row : log) {
    csv += fmt::format("\n{},{},{:.3f}", row.stage, row.step, row.seconds);
    for (const std::string& column : columns) {
      const auto cell = std::ranges::find(row.figures, column, &NamedNumbers::value_type::first);
      csv += cell == row.figures.end() ? "," : fmt::format(",{:.6g}", cell->second);
    }
  }
  return csv + "\n";
}

}  // namespace emp
