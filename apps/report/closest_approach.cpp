#include "report/closest_approach.hpp"

#include <numbers>

#include <ATen/TensorOperators.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/linspace.h>
#include <ATen/ops/searchsorted.h>

namespace emp {
namespace {

/// The track at other times, by the cubics that match its states and their rates.
Track resampled(const Game& game, const Track& track, const Tensor& times) {
  const Tensor rows = (at::searchsorted(track.times.contiguous(), times, false, /*right=*/true) - 1)
                          .clamp(0, track.times.size(0) - 2);
  const States from{track.times.index_select(0, rows), track.states.index_select(0, rows)};
  const States to{track.times.index_select(0, rows + 1), track.states.index_select(0, rows + 1)};
  const Tensor controls = track.controls.index_select(0, rows);
  const Tensor period = (to.times - from.times).unsqueeze(1);
  const Tensor change = to.values - from.values;
  for (int i = 0; i < game.info().num_states(); ++i) {
    constexpr double pi = std::numbers::pi;
    if (game.info().is_periodic[i]) change.select(1, i).add_(pi).remainder_(2 * pi).sub_(pi);
  }
  const Tensor s = (times - from.times).unsqueeze(1) / period;
  const Tensor bend = (1 - s) * (period * rates(game, from, controls).dynamics - change) -
                      s * (period * rates(game, to, controls).dynamics - change);
  return {times, from.values + s * (change + (1 - s) * bend), controls};
}

Tensor gaps_along(const Game& game, const Track& track) {
  return gaps(game, {track.times, track.states});
}

}  // namespace

Approach closest_approach(const Game& game, const Track& track) {
  constexpr int64_t frames = 300;
  constexpr int zooms = 3;
  const auto first = track.times[0].item<double>();
  const auto last = track.times[-1].item<double>();

  // Each round searches between the neighbours of the last one's best.
  Tensor times = at::linspace(first, last, 16 * (track.times.size(0) - 1) + 1, at::kDouble);
  Tensor moment;
  for (int round = 0; round <= zooms; ++round) {
    const Tensor least = gaps_along(game, resampled(game, track, times)).amin(1);
    const auto best = least.nan_to_num(INFINITY).argmin().item<int64_t>();
    moment = times.slice(0, best, best + 1);
    times =
        at::linspace(times[std::max<int64_t>(best - 1, 0)].item<double>(),
                     times[std::min(best + 1, times.size(0) - 1)].item<double>(), 33, at::kDouble);
  }

  const Tensor even = at::linspace(first, last, frames + 1, at::kDouble);
  const auto before = even.lt(moment).sum().item<int64_t>();
  const Track shown =
      resampled(game, track, at::cat({even.slice(0, 0, before), moment, even.slice(0, before)}));
  return {shown, gaps_along(game, shown), before};
}

}  // namespace emp
