#include "learners/emp/multigrid_kernels.hpp"

#include <cmath>

namespace emp {
namespace {

template <class T>
struct CoarseSolveRow {
  CoarseSolve<T> solve;

  EMP_HD void operator()(int64_t row) const {
    const int player = static_cast<int>(row / solve.trajectories);
    const auto at = [&](const auto& view, int node) {
      return view(player, node * solve.trajectories + row % solve.trajectories);
    };
    // Eq. 8.
    const auto restricted = [&](const PlayerRows<const T>& fine, int node) {
      if (node == solve.periods) return *at(fine, node);
      if (node == 0) return (*at(fine, 0) + *at(fine, 1)) / 2;
      return (*at(fine, node - 1) + 2 * *at(fine, node) + *at(fine, node + 1)) / 4;
    };

    // Eq. 12. A cost cancels between its two Bellman operators, and a floor does not.
    T correction = 0;
    *at(solve.corrections, solve.periods / 2) = correction;
    for (int node = solve.periods - 2; node >= 0; node -= 2) {
      T span = solve.span;
      if (solve.floors.data != nullptr) {
        const T floor = std::fmax(*at(solve.floors, node), *at(solve.floors, node + 1));
        const T next = restricted(solve.values, node + 2);
        correction = std::fmax(floor, next + correction) - std::fmax(floor, next);
        // On its floor a residual is the error itself, and does not accumulate.
        if (*at(solve.floors, node) >= *at(solve.values, node + 1)) span = 1;
      }
      correction -= span * restricted(solve.residuals, node);
      *at(solve.corrections, node / 2) = correction;
    }
  }
};

}  // namespace

template <class T>
void run(const Launch& launch, const CoarseSolve<T>& solve) {
  for_each_row(launch, 16, CoarseSolveRow<T>{solve});
}

template void run(const Launch&, const CoarseSolve<float>&);
template void run(const Launch&, const CoarseSolve<double>&);

}  // namespace emp
