#include "learners/baselines/budgets.hpp"

#include <ATen/TensorOperators.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/where.h>

namespace emp {

States with_budgets(const States& at, const Tensor& budgets) {
  return {at.times, at::cat({at.values, budgets.t()}, 1)};
}

Tensor least_budgets(const States& at, const BudgetRange& range,
                     const std::function<Tensor(const States&)>& excess) {
  constexpr int bisections = 9;
  const auto is_safe = [&](const Tensor& budgets) {
    return excess(with_budgets(at, budgets)) <= 0;
  };
  const Tensor lowest = at.values.new_full({two_players, at.size()}, range[0]);
  Tensor upper = at::where(is_safe(lowest), lowest, range[1]);
  double step = range[1] - range[0];
  for (int i = 0; i < bisections; ++i) {
    step /= 2;
    const Tensor middle = (upper - step).clamp_min_(range[0]);
    upper = at::where(is_safe(middle), middle, upper);
  }
  return upper;
}

}  // namespace emp
