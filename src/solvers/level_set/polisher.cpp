#include <ATen/TensorOperators.h>
#include <ATen/ops/stack.h>

#include "emp/games/batched.hpp"
#include "solvers/grid_polisher.hpp"

namespace emp {

Equilibrium GridPolisher::solve(const Eigen::VectorXd& start) const {
  const GameInfo& info = game_.info();
  const Tensor state = to_tensor({start.data(), static_cast<std::size_t>(start.size())}, {1, -1});
  const Tensor here = grid_.values_at(info, state);
  if (here.isnan().any().item<bool>()) return {.status = SolverStatus::outside_grid};

  // A small step toward the middle of each axis stays on the grid.
  std::vector<Tensor> steps;
  steps.reserve(grid_.axes.size());
  for (int i = 0; const Tensor& axis : grid_.axes)
    steps.push_back(0.1 * (axis[1] - axis[0]) * (start[i++] < axis.mean().item<double>() ? 1 : -1));
  const Tensor step = at::stack(steps);
  const Tensor costates = (grid_.values_at(info, state + step.diag()) - here) / step;
  const Tensor opening =
      optimal_controls(game_, {state.new_zeros(1), state}, costates.unsqueeze(1).contiguous());

  Equilibrium result = local_.solve_from_guess(
      start, {opening.data_ptr<double>(), opening.data_ptr<double>() + opening.numel()});
  // On a ridge between two ways of passing, the grid's slope points to neither.
  if (!result.has_converged() || result.least_gap <= 0) result.keep_better(local_.solve(start));
  return result;
}

}  // namespace emp
