#include "learners/emp/solved_starts.hpp"

#include <ATen/TensorOperators.h>
#include <ATen/ops/arange.h>
#include <ATen/ops/linspace.h>
#include <fmt/format.h>

#include "learners/emp/rollouts.hpp"
#include "solvers/descent.hpp"
#include "solvers/waves.hpp"

namespace emp {
namespace {

/// `played` holds the solutions of `rows`, and then copies of them, which this turns into detours.
void take_detours(const Game& game, const Solutions& solutions, const Tensor& rows,
                  const RandomStream& random, const Trajectories& played) {
  const GameInfo& info = game.info();
  const int64_t count = rows.size(0);
  const auto store = [](const RowMatrix& matrix, const Tensor& all, int64_t play) {
    for (int64_t k = 0; k < matrix.rows(); ++k)
      std::ranges::copy(matrix.row(k),
                        all.data_ptr<double>() + k * all.stride(0) + play * all.stride(1));
  };
  parallel_jobs(played.size() > count ? count : 0, [&](int64_t i) {
    const auto local = LocalEquilibrium::around(game, solutions, rows.data_ptr<int64_t>()[i],
                                                played.grid.control_period.substeps,
                                                {info.equilibrium}, /*penalty_share=*/1);
    const Waves waves(game, local.states.data(), local.controls.data());
    for (int64_t copy = count + i; copy < played.size(); copy += count) {
      const RandomStream own = random.fork(copy);
      // From a hundredth to a third of what a play costs.
      const double effort = info.players * info.units.cost * std::pow(10, own.uniform(0, -1, 0.5));
      const Play detour =
          local.play_with(waves.draw(own, played.grid.periods, effort, /*most_turns=*/8));
      if (std::isinf(detour.cost())) continue;
      store(detour.states(), played.states, copy);
      store(detour.controls(), played.controls, copy);
    }
  });
}

Batch label_solutions(const Setup& setup, const Solutions& solutions, const EmpSettings& settings,
                      int detours) {
  const Game& game = *setup.game;
  const Tensor solved = solutions.is_solved().nonzero().flatten();
  if (solved.size(0) == 0)
    throw std::runtime_error(
        "the solver converged from no training start. emp_check says more, and `recipe: "
        "self_supervised` trains EMP without it");
  const Tensor copies = solved.repeat(1 + detours);
  const auto by_node = [&](const Tensor& samples) {
    return samples.index_select(0, copies).transpose(0, 1).contiguous();
  };
  const double horizon = game.info().horizon;
  const Tensor controls = by_node(solutions.controls);
  const int64_t nodes = controls.size(0);
  const Trajectories played{
      .grid = TimeGrid::covering(horizon, horizon / static_cast<double>(nodes - 1),
                                 settings.training.integration_step),
      .times =
          at::linspace(0, horizon, nodes, at::kDouble).unsqueeze(1).repeat({1, copies.size(0)}),
      .states = by_node(solutions.states),
      .controls = (controls.slice(0, 0, -1) + controls.slice(0, 1)) / 2};
  take_detours(game, solutions, solved, setup.random(Purpose::supervision).fork(1), played);
  const Tensor values = by_node(solutions.costs_to_go);
  const SweepOptions sweep{.newton = settings.sweep(game.info(), at::kDouble).newton};
  std::vector<Batch> parts;
  // In parts, since the Jacobians are far larger than the labels.
  for (const Tensor& plays : at::arange(played.size()).split(128)) {
    const Trajectories part = played.select(plays);
    const Labels labels =
        sweep_backward(game, part, period_outcomes(game, part, sweep.derivatives()), sweep);
    labels.cost_to_go.select(2, jet::value).copy_(values.index_select(1, plays).flatten(0, 1).t());
    Batch& rows = parts.emplace_back();
    for (const auto& [name, tensor] : rollout_rows(part.nodes(), labels))
      rows.add(name, tensor.to(setup.floats()));
  }
  return join_rows(parts);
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

SolvedStarts::SolvedStarts(const Setup& setup, const EmpSettings& settings, int count,
                           Accuracy accuracy, int detours) {
  constexpr int64_t starts_per_checkpoint = 200;
  const GameInfo& info = setup.game->info();
  Progress progress("solving training starts", count);
  std::vector<Solutions> parts;
  for (const Tensor& part : sample_box(info.starts, setup.random(Purpose::supervision), count)
                                .split(starts_per_checkpoint)) {
    const Tensor starts = parts.empty() ? part : carried_on(info, part, parts.back());
    parts.push_back(
        Solutions::from_tensors(setup.checkpoint.remember(fmt::format("data{}", parts.size()), [&] {
          return solve_each(
                     info, *setup.solver, starts,
                     [&](const Equilibrium& /*result*/) { progress.advance(); }, accuracy)
              .to_tensors();
        })));
  }
  const Solutions solutions = Solutions::join(parts);
  summary = {{"starts", count},
             {"solved", solutions.is_solved().sum().item<int64_t>()},
             {"thread_seconds", solutions.seconds.sum().item<double>()}};
  rows = label_solutions(setup, solutions, settings, detours);
}

}  // namespace emp
