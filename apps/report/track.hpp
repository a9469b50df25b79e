#pragma once

#include "emp/sim/simulator.hpp"
#include "emp/solvers/solutions.hpp"
#include "solvers/free_time/path.hpp"

namespace emp {

/// One play, however it was made, as doubles with a row for each moment.
struct Track {
  Tensor times;
  Tensor states;
  Tensor controls;

  bool empty() const { return !times.defined(); }
  /// The three side by side.
  Tensor table() const;
};

/// The last row repeats the controls.
Track track_of(const Trajectories& played, int64_t start);
Track track_of(const GameInfo& info, const Solutions& solutions, int64_t start);
Track track_of(const zero_sum::GameInfo& info, const zero_sum::Path& path);

}  // namespace emp
