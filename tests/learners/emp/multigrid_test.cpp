#include "learners/emp/multigrid.hpp"

#include <ATen/TensorOperators.h>
#include <ATen/ops/linspace.h>

#include "support/support.hpp"

namespace emp {
namespace {

constexpr int periods = 150;

/// [P, nodes, 3], from 0 to 1 along the nodes.
Tensor progress() {
  return at::linspace(0, 1, periods + 1, at::kDouble).view({1, -1, 1}).repeat({two_players, 1, 3});
}

/// The share of a planted smooth error that one cycle leaves.
double error_left(const BellmanOperator& bellman, Restriction restriction) {
  const Tensor exact = progress() * 0 - 5;
  for (int k = periods - 1; k >= 0; --k) {
    const auto period = [&](const Tensor& terms) {
      return terms.defined() ? terms.select(1, k) : terms;
    };
    exact.select(1, k).copy_(
        BellmanOperator{period(bellman.costs), period(bellman.floors)}(exact.select(1, k + 1)));
  }
  EXPECT_TRUE(is_close(bellman_residuals(exact, bellman), exact.slice(1, 1) * 0, 1e-12));

  const Tensor planted =
      (5 * (1 - progress())).sin() * (0.2 + 0.1 * random_tensor({two_players, 1, 3}));
  const Tensor left = planted + prolong(coarse_correction(exact + planted, bellman, restriction));
  return (left.abs().mean() / planted.abs().mean()).item<double>();
}

TEST(Multigrid, OneCycleRemovesAPlantedErrorFromTheCostBranch) {
  const BellmanOperator bellman{.costs = random_tensor({two_players, periods, 3}).abs()};
  EXPECT_LT(error_left(bellman, Restriction::doubled), 0.05);
  EXPECT_NEAR(error_left(bellman, Restriction::undoubled), 0.5, 0.02);
}

TEST(Multigrid, OneCycleRemovesMostOfAPlantedErrorFromTheSafetyBranch) {
  const Tensor near_miss = -5 + 30 * ((progress().slice(1, 1) - 0.5).square() * -8).exp();
  EXPECT_LT(error_left({.floors = near_miss}, Restriction::doubled), 0.3);
}

TEST(Multigrid, ProlongationIsExactForLines) {
  EXPECT_TRUE(is_close(prolong(progress().slice(1, 0, periods + 1, 2)), progress(), 1e-14));
}

}  // namespace
}  // namespace emp
