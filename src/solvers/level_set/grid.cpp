#include "solvers/level_set/grid.hpp"

#include <numbers>

namespace emp::level_set {

Grid::Grid(const GameInfo& info, const LevelSetSettings& settings)
    : states(info.num_states()),
      extrapolates(settings.equation == LevelSetSettings::Equation::reach) {
  for (int i = 0; i < states; ++i) {
    const int points = settings.points[i];
    const bool is_periodic = info.is_periodic[i];
    axes.push_back(
        {settings.domain.lower[i],
         is_periodic ? 2 * std::numbers::pi / points : settings.domain.width(i) / (points - 1),
         points, is_periodic, 1});
    if (points > axes[along].points) along = i;
  }
  line_size = (line_points() + max_lanes - 1) / max_lanes * max_lanes;
  for (int i = 0; i < states; ++i) {
    if (i == along) continue;
    axes[i].stride = slice_size();
    lines_per_slice *= axes[i].points;
  }
  if (settings.equation != LevelSetSettings::Equation::epigraph) return;
  slices = settings.budget_points;
  axes.push_back({settings.budgets[0], (settings.budgets[1] - settings.budgets[0]) / (slices - 1),
                  slices, false, slice_size()});
}

Grid::Index Grid::index_of(int64_t line) const {
  Index index{};
  for (int i = 0; i < std::ssize(axes); ++i) {
    if (i != along) index[i] = static_cast<int>(line * line_size / axes[i].stride % axes[i].points);
  }
  return index;
}

void Grid::write_states(int64_t line, float* out) const {
  Index index = index_of(line);
  for (; index[along] < line_points(); ++index[along]) {
    for (int i = 0; i < states; ++i) *out++ = static_cast<float>(axes[i].node(index[i]));
  }
}

Tensor Grid::view(const Tensor& field) const {
  std::vector<int64_t> sizes{slices};
  std::vector<int64_t> strides{slice_size()};
  for (int i = 0; i < states; ++i) {
    sizes.push_back(axes[i].points);
    strides.push_back(axes[i].stride);
  }
  return field.as_strided(sizes, strides);
}

}  // namespace emp::level_set
