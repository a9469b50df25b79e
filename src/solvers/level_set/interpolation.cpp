

#include <ATen/TensorOperators.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/where.h>

#include "solvers/level_set.hpp"
#include "solvers/level_set/transport.hpp"

namespace emp {

namespace {

/// The weights of the nodes around a position, by its share of the way through their middle cell.
using Stencil = std::vector<Tensor> (*)(const Tensor& share);

std::vector<Tensor> linear_stencil(const Tensor& s) { return {1 - s, s}; }

/// Catmull and Rom's, which is exact for a parabola.
std::vector<Tensor> cubic_stencil(const Tensor& s) {
  const Tensor r = 1 - s;
  return {-s * r * r / 2, r * (1 + s - 1.5 * s * s), s * (1 + r - 1.5 * r * r), -r * s * s / 2};
}

Tensor interpolate_with(Stencil stencil, const std::vector<Tensor>& axes, const GameInfo& info,
                        const Tensor& field, const Tensor& states,
                        std::optional<double> knee = {}) {
  // The nodes around each state, as flat indices and weights: [nodes, N].
  Tensor indices = states.new_zeros({1, states.size(0)}, at::kLong);
  Tensor weights = states.new_ones({1, states.size(0)});
  Tensor is_inside = weights[0] > 0;
  for (int i = 0; i < info.num_states(); ++i) {
    const int64_t points = axes[i].size(0);
    const auto last = static_cast<double>(points - 1);
    Tensor position = (states.select(1, i) - axes[i][0]) / (axes[i][1] - axes[i][0]);
    if (!info.is_periodic[i]) {
      is_inside &= (position >= -1e-9) & (position <= last + 1e-9);
      position = position.clamp(0, last);
    }
    const Tensor lower = position.floor().to(at::kLong);
    std::vector<Tensor> shares = stencil(position - lower);
    std::vector<Tensor> nodes;
    for (int64_t offset = 1 - std::ssize(shares) / 2; Tensor& share : shares) {
      const Tensor node = lower + offset++;
      nodes.push_back(indices * points +
                      (info.is_periodic[i] ? node.remainder(points) : node.clamp(0, points - 1)));
      share = weights * share;
    }
    indices = at::cat(nodes);
    weights = at::cat(shares);
  }
  Tensor around =
      field.flatten(1).index_select(1, indices.flatten()).view({field.size(0), -1, states.size(0)});
  if (knee) around = level_set::compressed(around, *knee);
  // An infinite node counts only where it has weight.
  return at::where(weights.abs() > 1e-9, around * weights, 0).sum(1).masked_fill(~is_inside, NAN);
}

}  // namespace

Tensor LevelSet::interpolate(const GameInfo& info, const Tensor& field,
                             const Tensor& states) const {
  return interpolate_with(linear_stencil, axes, info, field, states);
}

Tensor LevelSet::values_at(const GameInfo& info, const Tensor& states) const {
  if (epigraph.defined()) return interpolate(info, values, states);
  const double knee = level_set::knee_of(info);
  return level_set::expanded(interpolate_with(cubic_stencil, axes, info, values, states, knee),
                             knee);
}

}  // namespace emp
