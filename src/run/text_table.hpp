#pragma once

#include <cmath>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "emp/report/summary.hpp"

namespace emp {

/// The results that a run prints.
struct TextTable {
  /// Starts with a line that names the run.
  explicit TextTable(const Json& metrics)
      : text(fmt::format("{}, {} ({}), seed {}, on {}\n\n", metrics["game"].get<std::string>(),
                         metrics["method"].get<std::string>(),
                         metrics["profile"].get<std::string>(), metrics["seed"].dump(),
                         metrics["device"].get<std::string>())) {}

  void add(std::string_view label, const std::vector<std::string>& cells) {
    std::string line = fmt::format("  {:<41}{:<20}", label, fmt::join(cells, "  "));
    line.erase(line.find_last_not_of(' ') + 1);
    text += line + "\n";
  }

  std::string text;
};

}  // namespace emp
