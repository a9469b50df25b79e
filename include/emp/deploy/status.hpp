#pragma once

#include <cmath>
#include <cstdint>

namespace emp {

/// How far the answer to a query can be trusted.
enum class QueryStatus : std::uint8_t {
  ok,
  outside_domain,  ///< The networks were not trained there, and extrapolate.
  past_horizon,    ///< The answer is the one at the horizon.
  invalid,  ///< A negative time, a number that is not finite, or no such player. The answer is NaN.
};

/// `lower` and `upper` bound the training domain, and are infinite for angles.
inline QueryStatus status_of(bool is_player, double time, double horizon, int states,
                             const double* state, const double* lower, const double* upper) {
  bool is_valid = is_player && time >= 0 && std::isfinite(time);
  bool is_inside = true;
  for (int i = 0; i < states; ++i) {
    is_valid = is_valid && std::isfinite(state[i]);
    is_inside = is_inside && state[i] >= lower[i] && state[i] <= upper[i];
  }
  if (!is_valid) return QueryStatus::invalid;
  if (time > horizon) return QueryStatus::past_horizon;
  return is_inside ? QueryStatus::ok : QueryStatus::outside_domain;
}

}  // namespace emp
