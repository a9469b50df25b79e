#include "learners/baselines/returns_kernels.hpp"

#include <cmath>

namespace emp {
namespace {

struct ReturnsRow : Returns {
  // All returns that end at one node share a backward pass, which needs no storage.
  EMP_HD void operator()(int64_t row) const {
    const int player = row < trajectories ? 0 : 1;
    const int64_t trajectory = row - player * trajectories;
    for (int end = 1; end <= periods; ++end) {
      float constraint = *constraint_values(player, end * trajectories + trajectory);
      float cost = *cost_values[end * trajectories + trajectory];
      float weight = end < periods ? 1 - trace_decay : 1;
      for (int k = end - 1; k >= 0 && weight > 1e-12F; --k) {
        const int64_t node = k * trajectories + trajectory;
        const float now = *constraints(player, node);
        constraint = now + discount * (constraint > now ? constraint - now : 0);
        cost = *costs[node] + discount * cost;
        const float excess = cost - *budgets[node];
        float* target = targets(player, node);
        target[0] += weight * constraint;
        target[1] += weight * cost;
        target[2] += weight * (constraint > excess ? constraint : excess);
        weight *= trace_decay;
      }
    }
  }
};

}  // namespace

void run(const Launch& launch, const Returns& returns) {
  for_each_row(launch, 16, ReturnsRow{returns});
}

}  // namespace emp
