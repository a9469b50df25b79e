#pragma once

#include <cmath>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "emp/core/json.hpp"

namespace emp {

inline std::string figure(const Json& number, int digits = 4) {
  if (!number.is_number() || !std::isfinite(number.get<double>())) return "-";
  return fmt::format("{:.{}g}", number.get<double>(), digits);
}

inline std::string share(const Json& part, const Json& whole) {
  return fmt::format("{} of {}", part.get<int64_t>(), whole.get<int64_t>());
}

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
