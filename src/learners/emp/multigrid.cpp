#include "learners/emp/multigrid.hpp"

#include <ATen/TensorOperators.h>

#include "learners/emp/multigrid_kernels.hpp"

namespace emp {

Tensor on_grid(const ValueNetwork& network, const Trajectories& played, int stride) {
  const Tensor jets = network.jets(played.nodes(0, played.grid.periods + 1, stride));
  return jets.select(2, jet::value).contiguous().view({jets.size(0), -1, played.size()});
}

Tensor BellmanOperator::operator()(const Tensor& next_values) const {
  const Tensor continued = costs.defined() ? costs + next_values : next_values;
  return floors.defined() ? continued.maximum(floors) : continued;
}

Tensor bellman_residuals(const Tensor& values, const BellmanOperator& bellman) {
  return values.slice(1, 0, -1) - bellman(values.slice(1, 1));
}

Tensor coarse_correction(const Tensor& values, const BellmanOperator& bellman,
                         Restriction restriction) {
  const int periods = static_cast<int>(values.size(1)) - 1;
  TORCH_CHECK(periods > 0 && periods % 2 == 0, "the fine grid needs an even number of periods");
  const Tensor flat_values = values.flatten(1);
  const Tensor residuals = bellman_residuals(values, bellman).flatten(1);
  const Tensor floors = bellman.floors.defined() ? bellman.floors.flatten(1) : Tensor();
  Tensor corrections = empty_as(values, {values.size(0), periods / 2 + 1, values.size(2)});
  with_scalar_of(values, [&]<class T> {
    run(launch_on(values, values.size(0) * values.size(2)),
        CoarseSolve<T>{.periods = periods,
                       .trajectories = values.size(2),
                       .span = restriction == Restriction::doubled ? T(2) : T(1),
                       .values = player_rows_of<const T>(flat_values),
                       .residuals = player_rows_of<const T>(residuals),
                       .floors = player_rows_of<const T>(floors),
                       .corrections = player_rows_of<T>(corrections.flatten(1))});
  });
  return corrections;
}

Tensor prolong(const Tensor& coarse) {
  Tensor fine = empty_as(coarse, {coarse.size(0), 2 * coarse.size(1) - 1, coarse.size(2)});
  fine.slice(1, 0, std::nullopt, 2).copy_(coarse);
  fine.slice(1, 1, std::nullopt, 2).copy_(coarse.slice(1, 0, -1).lerp(coarse.slice(1, 1), 0.5));
  return fine;
}

}  // namespace emp
