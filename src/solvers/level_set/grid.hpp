#pragma once

#include <array>
#include <vector>

#include "solvers/level_set.hpp"

namespace emp::level_set {

inline constexpr int max_axes = max_level_set_states + 1;
/// Lines are padded to whole vectors of this many floats.
inline constexpr int max_lanes = 16;

struct Axis {
  double lower = 0;
  double spacing = 1;
  int points = 1;
  bool is_periodic = false;
  int64_t stride = 0;

  double node(int i) const { return lower + i * spacing; }
  /// The node that stands for `i`. Past an edge the value is taken to stay the same, which keeps
  /// the scheme monotone.
  int inside(int i) const {
    return is_periodic ? (i + 4 * points) % points : std::clamp(i, 0, points - 1);
  }
};

/// The states' axes, and then the budget's if there is one. The longest state's axis is contiguous,
/// and a line is the nodes along it. The budget's is the slowest, and a slice is one of its nodes.
class Grid {
 public:
  Grid(const GameInfo& info, const LevelSetSettings& settings);

  using Index = std::array<int, max_axes>;
  /// Of the line's first node.
  Index index_of(int64_t line) const;

  int64_t size() const { return lines_per_slice * slices * line_size; }
  int64_t slice_size() const { return lines_per_slice * line_size; }
  int line_points() const { return axes[along].points; }
  /// The states of a line's nodes, one after another.
  void write_states(int64_t line, float* out) const;
  /// A view of a field without its padding: [slices, each state's nodes...].
  Tensor view(const Tensor& field) const;

  std::vector<Axis> axes;
  int states = 0;
  int along = 0;
  int64_t line_size = 0;
  int64_t lines_per_slice = 1;
  int slices = 1;
  /// Whether past an edge the value goes on along the slope of its floor, the gap. Along its own
  /// slope, an error at an edge where plays leave the grid would feed on itself.
  bool extrapolates = false;
};

}  // namespace emp::level_set
