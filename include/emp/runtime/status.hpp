#pragma once

#include <cstdint>

namespace emp {

/// How far the answer to a query can be trusted.
enum class QueryStatus : std::uint8_t {
  ok,
  outside_domain,  ///< The networks were not trained there, and extrapolate.
  past_horizon,    ///< The answer is the one at the horizon.
  invalid,  ///< A negative time, a number that is not finite, or no such player. The answer is NaN.
  outside_range,  ///< A parameter lies outside `game.ranges`, and the networks extrapolate.
};

}  // namespace emp
