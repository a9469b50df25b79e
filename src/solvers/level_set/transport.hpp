#pragma once

#include "solvers/level_set/grid.hpp"

namespace emp::level_set {

/// The penalty makes a wall hundreds of times as high as the values beside it, and any scheme
/// smears a share of a wall's height over the next few cells. A logarithm of the values obeys the
/// same transport, and has a low wall.
inline Tensor compressed(const Tensor& values, double knee) { return values.div(knee).asinh(); }
inline Tensor expanded(const Tensor& field, double knee) { return field.sinh().mul(knee); }
inline double knee_of(const GameInfo& info) { return 10 * info.units.cost; }

/// One Runge-Kutta stage of ∂V/∂τ = velocity·∇V + source, backward in time:
///
///     out = max(floor, keep × base + (1 - keep) × (in + step × ∂V/∂τ))
///
/// `out` may be `base`, but not `in`. With a source the field is `compressed`, and the source adds
/// to what it stands for.
struct Transport {
  const Grid* grid = nullptr;
  LevelSetSettings::Scheme scheme{};
  const float* velocities = nullptr;  ///< A field for each axis, in nodes a second.
  const float* source = nullptr;      ///< May be null.
  const float* floor = nullptr;       ///< One slice, for all. May be null.
  const float* base = nullptr;
  const float* in = nullptr;
  float* out = nullptr;
  float knee = 1;  ///< Of the compression.
  float keep = 0;
  float step = 0;
};

/// On threads, with the widest vectors that this CPU has.
void run(const Transport& stage);

}  // namespace emp::level_set
