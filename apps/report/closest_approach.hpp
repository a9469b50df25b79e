#pragma once

#include "report/track.hpp"

namespace emp {

/// A play at even times, and at the moment of its least gap, which lies between its samples.
struct Approach {
  Track track;
  Tensor gaps;          ///< [moments, constraints]
  int64_t closest = 0;  ///< The row of that moment.
};

/// The game must have a constraint.
Approach closest_approach(const Game& game, const Track& track);

}  // namespace emp
