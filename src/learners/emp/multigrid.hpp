#pragma once

/// The two-level full approximation scheme along trajectories (the paper's Eq. 8 to 12).
///
/// Tensors are [P, nodes, N]. The fine grid has an even number K of periods and K + 1 nodes. The
/// coarse grid is every second node. Each branch of V has a Bellman operator of one form:
///
///     B[V]ₖ = max(floorₖ, costₖ + Vₖ₊₁)

#include "learners/emp/settings.hpp"
#include "learners/value_network.hpp"

namespace emp {

/// The network's values at every `stride`th node of the trajectories.
Tensor on_grid(const ValueNetwork& network, const Trajectories& played, int stride = 1);

/// Both are [P, K, N], or any shape that matches the values.
struct BellmanOperator {
  Tensor costs;   ///< Undefined for A, which adds nothing.
  Tensor floors;  ///< Undefined for B, which has no floor.

  Tensor operator()(const Tensor& next_values) const;
};

/// rₖ = Vₖ - B[V]ₖ: [P, K, N].
Tensor bellman_residuals(const Tensor& values, const BellmanOperator& bellman);

/// Restricts the residuals and solves for the correction e on the coarse grid, from e(T) = 0.
///
/// A residual is an error per fine period, and a coarse step spans two. `Restriction::undoubled`
/// leaves that factor out, as the paper does, and so removes only half of the error.
Tensor coarse_correction(const Tensor& values, const BellmanOperator& bellman,
                         Restriction restriction);

/// Interpolates from the coarse grid to the fine one.
Tensor prolong(const Tensor& coarse);

}  // namespace emp
