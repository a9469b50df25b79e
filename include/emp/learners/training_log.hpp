#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace emp {

/// Named numbers, in the order in which they are shown.
using NamedNumbers = std::vector<std::pair<std::string, double>>;

struct LogRow {
  std::string stage;
  std::int64_t step = 0;
  double seconds = 0;
  NamedNumbers figures;
};

using TrainingLog = std::vector<LogRow>;

/// One column for every figure that any row has. Cells that a row lacks are empty.
std::string to_csv(const TrainingLog& log);

}  // namespace emp
