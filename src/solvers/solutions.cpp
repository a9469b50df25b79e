#include <limits>
#include <utility>

#include <ATen/ops/cat.h>
#include <ATen/ops/full.h>

#include "solvers/start_solver.hpp"

namespace emp {
namespace {

constexpr std::array fields{std::pair{"starts", &Solutions::starts},
                            std::pair{"statuses", &Solutions::statuses},
                            std::pair{"states", &Solutions::states},
                            std::pair{"controls", &Solutions::controls},
                            std::pair{"costs_to_go", &Solutions::costs_to_go},
                            std::pair{"least_gaps", &Solutions::least_gaps},
                            std::pair{"seconds", &Solutions::seconds}};

void copy_row(const RowMatrix& matrix, const Tensor& rows, int64_t row) {
  std::copy_n(matrix.data(), matrix.size(), rows.data_ptr<double>() + row * rows.stride(0));
}

}  // namespace

std::string_view name_of(SolverStatus status) {
  constexpr std::array names{"converged",    "diverged",   "mesh_limit",
                             "unverified",   "stalled",    "iteration_limit",
                             "outside_grid", "infeasible", "coarse_grid"};
  return names.at(static_cast<std::size_t>(status));
}

double Equilibrium::summed_value() const {
  return has_converged() ? costs_to_go.row(0).sum() : std::numeric_limits<double>::infinity();
}

void Equilibrium::keep_better(Equilibrium other) {
  if (has_converged() ? other.summed_value() < summed_value()
                      : other.has_converged() || other.status > status)
    *this = std::move(other);
}

void Solutions::store(int64_t row, const Equilibrium& result) const {
  statuses.data_ptr<double>()[row] = static_cast<int>(result.status);
  if (!result.has_converged()) return;
  copy_row(result.states, states, row);
  copy_row(result.controls, controls, row);
  copy_row(result.costs_to_go, costs_to_go, row);
  least_gaps.data_ptr<double>()[row] = result.least_gap;
}

Solutions Solutions::unsolved(const GameInfo& info, const Tensor& starts, int64_t samples) {
  const int64_t count = starts.size(0);
  const auto unknown = [](at::IntArrayRef sizes) {
    return at::full(sizes, std::numeric_limits<double>::quiet_NaN(), at::kDouble);
  };
  return {.starts = starts.contiguous(),
          .statuses = unknown(count),
          .states = unknown({count, samples, info.num_states()}),
          .controls = unknown({count, samples, info.num_controls()}),
          .costs_to_go = unknown({count, samples, info.players}),
          .least_gaps = unknown(count),
          .seconds = unknown(count)};
}

Solutions Solutions::from_tensors(const NamedTensors& tensors) {
  Solutions solutions;
  for (const auto& [name, field] : fields) solutions.*field = tensors.at(name);
  return solutions;
}

NamedTensors Solutions::to_tensors() const {
  NamedTensors tensors;
  for (const auto& [name, field] : fields) tensors[name] = this->*field;
  return tensors;
}

Solutions Solutions::join(const std::vector<Solutions>& parts) {
  Solutions all;
  for (const auto& [name, field] : fields) {
    std::vector<Tensor> tensors;
    tensors.reserve(parts.size());
    for (const Solutions& part : parts) tensors.push_back(part.*field);
    all.*field = at::cat(tensors);
  }
  return all;
}

Solutions solve_each(const GameInfo& info, const StartSolver& solver, const Tensor& starts,
                     const std::function<void(const Equilibrium&)>& on_each, Accuracy accuracy) {
  const Solutions all = Solutions::unsolved(info, starts, solver.sample_periods() + 1);
  parallel_jobs(starts.size(0), [&](int64_t row) {
    const Stopwatch stopwatch;
    const auto start = Eigen::VectorXd::Map(rows_of<double>(all.starts)[row], info.num_states());
    const Equilibrium result =
        accuracy == Accuracy::full ? solver.solve(start) : solver.sketch(start);
    all.seconds.data_ptr<double>()[row] = stopwatch.seconds();
    all.store(row, result);
    on_each(result);
  });
  return all;
}

Solutions solve_starts(const GameInfo& info, const StartSolver& solver, const Tensor& starts) {
  Progress progress("solving", starts.size(0));
  return solve_each(info, solver, starts, [&](const Equilibrium& /*result*/) {
    progress.advance();
    throw_if_cancelled();
  });
}

}  // namespace emp
