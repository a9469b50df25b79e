#include "solvers/level_set/transport.hpp"

#include <utility>

#include "nets/vector_targets.hpp"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "solvers/level_set/transport.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
#include <hwy/contrib/math/math-inl.h>
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace emp::level_set::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::CappedTag<float, max_lanes>;
using V = hn::Vec<Floats>;

constexpr int reach = 3;
/// The line shifted by -3 to 3 nodes along one axis.
using Neighbours = std::array<const float*, 2 * reach + 1>;

HWY_INLINE V all(float number) { return hn::Set(Floats(), number); }

/// The slope at the middle of five differences, of which `a` is the furthest upwind.
HWY_INLINE V weno(V a, V b, V c, V d, V e) {
  const V scale = hn::MulAdd(a, a, hn::MulAdd(c, c, hn::MulAdd(e, e, all(1e-20F))));
  const V unit = hn::ApproximateReciprocal(scale);
  const auto roughness = [&](V bend, V slope) HWY_ATTR {
    const V sum =
        hn::MulAdd(hn::MulAdd(all(13.0F / 3) * bend, bend, slope * slope), unit, all(1e-5F));
    return sum * sum;
  };
  const V first = roughness(a - b - b + c, hn::MulAdd(all(3), c, hn::NegMulAdd(all(4), b, a)));
  const V second = roughness(b - c - c + d, b - d);
  const V third = roughness(c - d - d + e, hn::MulAdd(all(3), c, hn::NegMulAdd(all(4), d, e)));
  const V w1 = hn::ApproximateReciprocal(first);
  const V w2 = all(6) * hn::ApproximateReciprocal(second);
  const V w3 = all(3) * hn::ApproximateReciprocal(third);
  const V s1 = hn::MulAdd(all(11), c, hn::NegMulAdd(all(7), b, a + a));
  const V s2 = hn::MulAdd(all(5), c, d + d - b);
  const V s3 = hn::MulAdd(all(5), d, c + c - e);
  return hn::MulAdd(w1, s1, hn::MulAdd(w2, s2, w3 * s3)) / (all(6) * (w1 + w2 + w3));
}

/// velocity × the difference on the side that the state is heading for.
template <bool IsWeno>
HWY_INLINE V advect(const Neighbours& lines, int64_t at, V velocity) {
  const auto is_forward = hn::Gt(velocity, hn::Zero(Floats()));
  const auto ahead = [&](int nodes) HWY_ATTR {
    return hn::IfThenElse(is_forward, hn::LoadU(Floats(), lines[reach + nodes] + at),
                          hn::LoadU(Floats(), lines[reach - nodes] + at));
  };
  const V here = hn::LoadU(Floats(), lines[reach] + at);
  const V next = ahead(1);
  if constexpr (!IsWeno) return hn::Abs(velocity) * (next - here);
  const V second = ahead(2);
  const V behind = ahead(-1);
  return hn::Abs(velocity) *
         weno(ahead(3) - second, second - next, next - here, here - behind, behind - ahead(-2));
}

/// Writes `count` nodes that lie `beyond` nodes past an edge. `inward` leads back from that edge.
void extrapolate(const float* edge, const float* floor, int64_t inward, int beyond, int64_t count,
                 float* ghosts) {
  for (int64_t i = 0; i < count; ++i)
    ghosts[i] = edge[i] + static_cast<float>(beyond) * (floor[i] - floor[i + inward]);
}

/// `padded` receives the line with ghost nodes for the axis along it, and then whole ghost lines.
std::array<Neighbours, max_axes> find_neighbours(const Transport& stage, int64_t line,
                                                 float* padded) {
  const Grid& grid = *stage.grid;
  const auto floor_at = [&](const float* node) { return stage.floor + (node - stage.in); };
  const float* own = stage.in + line * grid.line_size;
  const Axis& along = grid.axes[grid.along];
  const int last = along.points - 1;
  std::copy_n(own, along.points, padded + reach);
  for (int k = 1; k <= reach; ++k) {
    padded[reach - k] = own[along.inside(-k)];
    padded[reach + last + k] = own[along.inside(last + k)];
    if (!grid.extrapolates || along.is_periodic) continue;
    extrapolate(own, floor_at(own), 1, k, 1, padded + reach - k);
    extrapolate(own + last, floor_at(own + last), -1, k, 1, padded + reach + last + k);
  }
  float* ghosts = padded + grid.line_size + 2 * reach;
  const Grid::Index index = grid.index_of(line);
  std::array<Neighbours, max_axes> lines{};
  for (int a = 0; a < std::ssize(grid.axes); ++a) {
    const Axis& axis = grid.axes[a];
    for (int k = -reach; k <= reach; ++k) {
      const int step = axis.inside(index[a] + k) - index[a];
      const float*& neighbour = lines[a][reach + k];
      neighbour = a == grid.along ? padded + reach + k : own + step * axis.stride;
      if (!grid.extrapolates || axis.is_periodic || a == grid.along || step == k) continue;
      extrapolate(neighbour, floor_at(neighbour), k < 0 ? axis.stride : -axis.stride,
                  std::abs(k - step), grid.line_size, ghosts);
      neighbour = std::exchange(ghosts, ghosts + grid.line_size);
    }
  }
  return lines;
}

template <bool IsWeno>
void run_lines_with(const Transport& stage, int64_t begin, int64_t end) {
  const Grid& grid = *stage.grid;
  const Floats floats;
  std::vector<float> padded(grid.line_size * (1 + 2 * reach * max_axes) + 2 * reach);
  for (int64_t line = begin; line < end; ++line) {
    const auto lines = find_neighbours(stage, line, padded.data());
    const int64_t first = line * grid.line_size;
    const int64_t first_in_slice = line % grid.lines_per_slice * grid.line_size;
    for (int64_t at = 0; at < grid.line_points(); at += static_cast<int64_t>(hn::Lanes(floats))) {
      V rate = all(0);
      for (int a = 0; a < std::ssize(grid.axes); ++a)
        rate += advect<IsWeno>(lines[a], at,
                               hn::LoadU(floats, stage.velocities + a * grid.size() + first + at));
      V value = hn::MulAdd(all(stage.step), rate, hn::LoadU(floats, stage.in + first + at));
      if (stage.source != nullptr) {
        value = hn::Asinh(floats, hn::MulAdd(all(stage.step / stage.knee),
                                             hn::LoadU(floats, stage.source + first + at),
                                             hn::Sinh(floats, value)));
      }
      value =
          hn::MulAdd(all(stage.keep), hn::LoadU(floats, stage.base + first + at) - value, value);
      if (stage.floor != nullptr)
        value = hn::Max(value, hn::LoadU(floats, stage.floor + first_in_slice + at));
      // The far tails of a front would otherwise decay into slow subnormal numbers.
      hn::StoreU(hn::IfThenZeroElse(hn::Lt(hn::Abs(value), all(1e-12F)), value), floats,
                 stage.out + first + at);
    }
  }
}

void run_lines(const Transport& stage, int64_t begin, int64_t end) {
  if (stage.scheme == LevelSetSettings::Scheme::weno) {
    run_lines_with<true>(stage, begin, end);
  } else {
    run_lines_with<false>(stage, begin, end);
  }
}

}  // namespace
}  // namespace emp::level_set::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace emp::level_set {

HWY_EXPORT(run_lines);

void run(const Transport& stage) {
  parallel_ranges(
      stage.grid->lines_per_slice * stage.grid->slices, 32,
      [&](int64_t begin, int64_t end) { HWY_DYNAMIC_DISPATCH(run_lines)(stage, begin, end); });
}

}  // namespace emp::level_set
#endif
