#include "learners/emp/solved_starts.hpp"

#include <ATen/TensorOperators.h>
#include <ATen/ops/linspace.h>
#include <fmt/format.h>

#include "learners/emp/rollouts.hpp"
#include "solvers/start_solver.hpp"

namespace emp {
namespace {

Batch label_solutions(const Game& game, const Solutions& solutions, const EmpSettings& settings) {
  const Tensor solved = solutions.is_solved().nonzero().flatten();
  if (solved.size(0) == 0)
    throw std::runtime_error(
        "the solver converged from no training start. emp_check says more, and `recipe: "
        "self_supervised` trains EMP without it");
  const auto by_node = [&](const Tensor& samples) {
    return samples.index_select(0, solved).transpose(0, 1).contiguous();
  };
  const double horizon = game.info().horizon;
  const Tensor controls = by_node(solutions.controls);
  const int64_t nodes = controls.size(0);
  const Trajectories played{
      .grid = TimeGrid::covering(horizon, horizon / static_cast<double>(nodes - 1),
                                 settings.training.integration_step),
      .times =
          at::linspace(0, horizon, nodes, at::kDouble).unsqueeze(1).repeat({1, solved.size(0)}),
      .states = by_node(solutions.states),
      .controls = (controls.slice(0, 0, -1) + controls.slice(0, 1)) / 2};
  const SweepOptions sweep{.newton = settings.sweep(game.info(), at::kDouble).newton};
  const Labels labels =
      sweep_backward(game, played, period_outcomes(game, played, sweep.derivatives()), sweep);
  labels.cost_to_go.select(2, jet::value).copy_(by_node(solutions.costs_to_go).flatten(0, 1).t());
  return rollout_rows(played.nodes(), labels);
}

/// In a receding game, states along the earlier solutions take the place of fresh starts.
Tensor carried_on(const GameInfo& info, const Tensor& fresh, const Solutions& earlier) {
  if (!info.is_receding()) return fresh;
  const Tensor starts = fresh.clone();
  for (int64_t row = 0; row < fresh.size(0); ++row) {
    if (earlier.least_gaps[row].item<double>() > 0)
      starts[row].copy_(earlier.states[row][row % earlier.states.size(1)]);
  }
  return Recentring(info, at::kDouble)(starts);
}

}  // namespace

SolvedStarts::SolvedStarts(const Setup& setup, const EmpSettings& settings, int count) {
  constexpr int64_t starts_per_checkpoint = 200;
  const GameInfo& info = setup.game->info();
  Progress progress("solving training starts", count);
  std::vector<Solutions> parts;
  for (const Tensor& part : sample_box(info.starts, setup.random(Purpose::supervision), count)
                                .split(starts_per_checkpoint)) {
    const Tensor starts = parts.empty() ? part : carried_on(info, part, parts.back());
    parts.push_back(
        Solutions::from_tensors(setup.checkpoint.remember(fmt::format("data{}", parts.size()), [&] {
          return solve_each(info, *setup.solver, starts,
                            [&](const Equilibrium& /*result*/) { progress.advance(); })
              .to_tensors();
        })));
  }
  const Solutions solutions = Solutions::join(parts);
  summary = {{"starts", count},
             {"solved", solutions.is_solved().sum().item<int64_t>()},
             {"thread_seconds", solutions.seconds.sum().item<double>()}};
  for (const auto& [name, tensor] : label_solutions(*setup.game, solutions, settings))
    rows.add(name, tensor.to(setup.floats()));
}

}  // namespace emp
