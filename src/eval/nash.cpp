#include "eval/nash.hpp"

#include <ATen/TensorOperators.h>
#include <ATen/ops/arange.h>
#include <ATen/ops/eye.h>
#include <ATen/ops/stack.h>
#include <ATen/ops/upsample_linear1d.h>
#include <ATen/ops/where.h>

#include "core/progress.hpp"
#include "emp/sim/opponents.hpp"
#include "eval/statistics.hpp"
#include "sim/sweep.hpp"
#include "solvers/descent.hpp"

namespace emp {
namespace {

constexpr int64_t starts_per_descent = 128;
constexpr int64_t brief_starts = 24;

/// ∂u/∂x along the plays, by finite differences: [K, N, u, x]. A rough slope can only slow the
/// descent, because costs come from real plays.
Tensor reaction_gains(const GameInfo& info, const Trajectories& played,
                      const Controller* reaction) {
  const States at = played.nodes(0, played.grid.periods);
  const Tensor gains = at.values.new_zeros({at.size(), info.num_controls(), info.num_states()});
  const Tensor here = reaction != nullptr ? reaction->controls(at) : Tensor();
  for (int i = 0; i < info.num_states() && reaction != nullptr; ++i) {
    const double step = 1e-4 * info.domain.width(i);
    const States shifted{at.times, at.values.clone()};
    shifted.values.select(1, i).add_(step);
    gains.select(2, i).copy_((reaction->controls(shifted) - here) / step);
  }
  return gains.unflatten(0, {played.grid.periods, played.size()});
}

/// What each player's best response saves of `costs`: [P, N].
Tensor savings(const Game& game, const Trajectories& played, const Tensor& costs,
               const Controller* reaction) {
  const Tensor best = costs.clone();
  for (const Tensor& rows : at::arange(played.size()).split(starts_per_descent)) {
    for_each_part(best, game.info().players, [&](int64_t player) {
      best[player].index_copy_(
          0, rows,
          best_response_costs(game, played.select(rows), static_cast<int>(player), reaction));
    });
  }
  return (costs - best).clamp_min(0);
}

Json summarise(const Tensor& gains) {
  return {{"median", gains.quantile(0.5).item<double>()},
          {"p95", gains.quantile(0.95).item<double>()},
          {"max", gains.max().item<double>()}};
}

/// Sampled controls [N, S, u], interpolated to the middle of each control period and played.
Trajectories play_samples(const Game& game, const TimeGrid& grid, const Tensor& starts,
                          const Tensor& samples) {
  const Tensor halves = at::upsample_linear1d(samples.transpose(1, 2), {2 * grid.periods + 1},
                                              /*align_corners=*/true);
  return simulate(game,
                  self_play(recorded_controls(
                      halves.slice(2, 1, std::nullopt, 2).permute({2, 0, 1}).contiguous(), grid)),
                  starts, grid);
}

/// The controls [K, u] that follow a solution. Unstable dynamics would run away from its samples.
Tensor tracking_controls(const Game& game, const Solutions& solutions, int64_t row,
                         const TimeGrid& grid) {
  const Play play = LocalEquilibrium::around(game, solutions, row, 2, {}, /*penalty_share=*/0)
                        .followed(grid.periods, grid.control_period.substeps);
  const Tensor controls = solutions.controls.new_empty({grid.periods, play.controls().cols()});
  RowMatrix::Map(controls.data_ptr<double>(), grid.periods, play.controls().cols()) =
      play.controls();
  return controls;
}

TimeGrid brief_grid(const GameInfo& info, const EvaluationSettings& settings) {
  return TimeGrid::covering(info.horizon, settings.control_period, 4 * settings.integration_step);
}

Json mean_gain(const Game& game, const Trajectories& played, const Controller* reaction) {
  const Tensor costs = totals(game, played).costs;
  // A constant in the costs must not hide a gain, and costs that cancel must not inflate one.
  const double unit = game.info().units.cost;
  const double size = std::clamp(average(costs.abs()), unit / 10, 100 * unit);
  return {{"starts", played.size()},
          {"gain", average(savings(game, played, costs, reaction)) / size}};
}

}  // namespace

// Newton steps for all starts at once, since the reaction is a network. Each start keeps its own
// share of the step.
Tensor best_response_costs(const Game& game, const Trajectories& played, int player,
                           const Controller* reaction) {
  constexpr int iterations = 20;
  const GameInfo& info = game.info();
  const Tensor lowest = to_tensor(info.controls.lower);
  const Tensor highest = to_tensor(info.controls.upper);
  const FeedbackLaw recorded = recorded_controls(played.controls, played.grid);
  SweepOptions options;
  NewtonSweep& newton =
      options.newton.emplace(info, NewtonGoal{EquilibriumKind::feedback, player}, at::kDouble);

  Trajectories best = played;
  Tensor costs = total_costs(game, best, period_outcomes(game, best, Derivatives::none))[player];
  Tensor shares = costs.new_ones({costs.size(0), 1});
  for (int iteration = 0; iteration < iterations; ++iteration) {
    newton.gains = reaction_gains(info, best, reaction);
    const Tensor steps =
        shares *
        sweep_backward(game, best, period_outcomes(game, best, options.derivatives()), options)
            .offsets;
    int k = -1;
    const FeedbackLaw own([&](const States& at) {
      ++k;
      const Tensor correction =
          (newton.gains[k] * (at.values - best.states[k]).unsqueeze(1)).sum(2);
      return (best.controls[k] + steps[k] + correction).clamp(lowest, highest);
    });
    const Trajectories next =
        simulate(game, seat_among(own, player, reaction != nullptr ? *reaction : recorded),
                 played.states[0], played.grid);
    const Tensor next_costs =
        total_costs(game, next, period_outcomes(game, next, Derivatives::none))[player];
    const Tensor gains = (next_costs < costs).unsqueeze(1);
    best.states = at::where(gains, next.states, best.states);
    best.controls = at::where(gains, next.controls, best.controls);
    costs = costs.fmin(next_costs);
    shares = at::where(gains, (2 * shares).clamp_max(1), shares / 3);
  }
  return costs;
}

Tensor best_response_gains(const Game& game, const Trajectories& played,
                           const Controller* reaction) {
  const Tensor costs = totals(game, played).costs;
  return (savings(game, played, costs, reaction) / costs.abs().clamp_min(1e-12));
}

Json brief_nash_check(const Evaluator& evaluator, const Tensor& starts) {
  const GameInfo& info = evaluator.game.info();
  const Trajectories played =
      simulate(evaluator.game, self_play(*evaluator.policy.start_plays()),
               starts.slice(0, 0, brief_starts), brief_grid(info, evaluator.settings));
  return mean_gain(evaluator.game, played,
                   info.equilibrium == EquilibriumKind::feedback ? &evaluator.policy : nullptr);
}

Json brief_nash_check(const Game& game, const EvaluationSettings& settings,
                      const Solutions& solutions) {
  const Tensor rows = solutions.is_safe().nonzero().flatten().slice(0, 0, brief_starts);
  if (rows.numel() == 0) return {};
  const TimeGrid grid = brief_grid(game.info(), settings);
  std::vector<Tensor> controls;
  for (const Tensor& row : rows.unbind())
    controls.push_back(tracking_controls(game, solutions, row.item<int64_t>(), grid));
  return mean_gain(game,
                   simulate(game, self_play(recorded_controls(at::stack(controls, 1), grid)),
                            solutions.starts.index_select(0, rows), grid),
                   nullptr);
}

Json nash_check(const Evaluator& evaluator, const Tensor& starts, const Tensor& true_controls) {
  Progress progress("Nash check", true_controls.defined() ? 4 : 3);
  const auto gains = [&](const Trajectories& played, const Controller* reaction) {
    Json summary = summarise(best_response_gains(evaluator.game, played, reaction));
    progress.advance();
    return summary;
  };
  Json result{{"starts", starts.size(0)}};
  for (const ControllerKind& kind : Controllers::names()) {
    const Trajectories played = evaluator.play(kind, starts, {}, true).played;
    result["against_recorded_controls"][kind] = gains(played, nullptr);
    // The look-ahead's search has no slope to descend on, so the law that reacts is the network's.
    if (kind == network_alone) result["against_feedback"][kind] = gains(played, &evaluator.policy);
  }
  if (true_controls.defined()) {
    result["against_recorded_controls"]["ground_truth"] =
        gains(play_samples(evaluator.game, evaluator.settings.grid(evaluator.game.info()), starts,
                           true_controls),
              nullptr);
  }
  return result;
}

}  // namespace emp
