#include "report/track.hpp"

#include <ATen/ops/cat.h>
#include <ATen/ops/linspace.h>

namespace emp {

Tensor Track::table() const { return at::cat({times.unsqueeze(1), states, controls}, 1); }

Track track_of(const Trajectories& played, int64_t start) {
  const Tensor controls = played.controls.select(1, start);
  return {played.times.select(1, start), played.states.select(1, start),
          at::cat({controls, controls.slice(0, -1)})};
}

Track track_of(const GameInfo& info, const Solutions& solutions, int64_t start) {
  return {at::linspace(0, info.horizon, solutions.states.size(1), at::kDouble),
          solutions.states[start], solutions.controls[start]};
}

Track track_of(const zero_sum::GameInfo& info, const zero_sum::Path& path) {
  return {at::linspace(0, path.final_time, zero_sum::path_samples, at::kDouble),
          own_states(info, path.points), path.controls};
}

}  // namespace emp
