

#include <ATen/TensorOperators.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/where.h>

#include "emp/solvers/level_set.hpp"

namespace emp {

Tensor LevelSet::interpolate(const GameInfo& info, const Tensor& field,
                             const Tensor& states) const {
  // The corners of each state's cell, as flat indices and weights: [corners, N].
  Tensor indices = states.new_zeros({1, states.size(0)}, at::kLong);
  Tensor weights = states.new_ones({1, states.size(0)});
  Tensor is_inside = weights[0] > 0;
  for (int i = 0; i < info.num_states(); ++i) {
    const int64_t points = axes[i].size(0);
    const auto last = static_cast<double>(points - 1);
    Tensor position = (states.select(1, i) - axes[i][0]) / (axes[i][1] - axes[i][0]);
    if (info.is_periodic[i]) {
      position = position.remainder(points);
    } else {
      is_inside &= (position >= -1e-9) & (position <= last + 1e-9);
      position = position.clamp(0, last);
    }
    const Tensor lower = position.to(at::kLong);
    const Tensor share = position - lower;
    indices = at::cat({indices * points + lower % points, indices * points + (lower + 1) % points});
    weights = at::cat({weights * (1 - share), weights * share});
  }
  const Tensor corners =
      field.flatten(1).index_select(1, indices.flatten()).view({info.players, -1, states.size(0)});
  // An infinite corner counts only where it has weight.
  return at::where(weights > 1e-9, corners * weights, 0).sum(1).masked_fill(~is_inside, NAN);
}

}  // namespace emp
