#pragma once

#include <limits>

namespace emp {

/// The values that a number may take.
struct Range {
  double lowest = -std::numeric_limits<double>::infinity();
  double highest = std::numeric_limits<double>::infinity();
  bool excludes_lowest = false;
};
inline constexpr Range positive{.lowest = 0, .excludes_lowest = true};
inline constexpr Range non_negative{.lowest = 0};
inline constexpr Range fraction{.lowest = 0, .highest = 1};

}  // namespace emp
