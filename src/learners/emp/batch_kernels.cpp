#include "learners/emp/batch_kernels.hpp"

#include <algorithm>
#include <cmath>

namespace emp {
namespace {

constexpr int batch_grain = 1024;

struct CopyRow : CopyRows {
  CrewPlan crew_plan;

  EMP_HD void operator()(int64_t row, const Crew& crew) const {
    int64_t from = indices != nullptr ? indices[row] : row;
    if (draw.step != nullptr) from = draw.number(row, 0);
    for (int k = 0; k < count; ++k) {
      const Copy& copy = copies[k];
      if (row >= copy.rows) continue;
      crew.each(copy.players, copy.width, [&](int player, int i) {
        copy.target(player, row)[i] = copy.source(player, from)[i];
      });
    }
  }
};

struct RowToFit : RowsToFit {
  EMP_HD void operator()(int64_t row) const {
    const int64_t play = row % plays;
    const float first_time = deviation_ends.data != nullptr ? *deviation_ends[play] : 0;
    int64_t skipped = 0;
    while (skipped < nodes && *times[skipped * plays + play] < first_time) ++skipped;
    int64_t place = row / plays;
    if (play < focused_plays) {
      const auto all = static_cast<float>(nodes);
      place = static_cast<int64_t>(std::pow(static_cast<float>(place) / all, focus) * all);
    }
    const int64_t node = skipped + place * (nodes - skipped) / nodes;
    indices[row] = std::min(node, nodes - 1) * plays + play;
  }
};

struct UniformPoint : UniformPoints {
  EMP_HD void operator()(int64_t row) const {
    states(row);
    const double share = row < interior ? random.fork(*states.step).uniform(row) * *window : 0;
    times[row] = static_cast<float>(horizon * (1 - share));
  }
};

}  // namespace

void run(const Launch& launch, const CopyRows& copy) {
  // A drawn row is a miss in the cache for each tensor.
  for_each_row(launch, batch_grain / 8, CopyRow{copy});
}

void run(const Launch& launch, const RowsToFit& rows) {
  for_each_row(launch, batch_grain, RowToFit{rows});
}

void run(const Launch& launch, const UniformPoints& points) {
  for_each_row(launch, batch_grain, UniformPoint{points});
}

}  // namespace emp
