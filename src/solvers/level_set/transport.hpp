#pragma once

#include "solvers/level_set/grid.hpp"

namespace emp::level_set {

/// One Runge-Kutta stage of ∂V/∂τ = velocity·∇V + source, backward in time:
///
///     out = max(floor, keep × base + (1 - keep) × (in + step × ∂V/∂τ))
///
/// `out` may be `base`, but not `in`.
struct Transport {
  const Grid* grid = nullptr;
  LevelSetSettings::Scheme scheme{};
  const float* velocities = nullptr;  ///< A field for each axis, in nodes a second.
  const float* source = nullptr;      ///< May be null.
  const float* floor = nullptr;       ///< One slice, for all. May be null.
  const float* base = nullptr;
  const float* in = nullptr;
  float* out = nullptr;
  float keep = 0;
  float step = 0;
};

/// On threads, with the widest vectors that this CPU has.
void run(const Transport& stage);

}  // namespace emp::level_set
