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

}  // namespace emp
