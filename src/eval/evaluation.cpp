#include "emp/eval/evaluation.hpp"

#include <ATen/TensorOperators.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/linspace.h>
#include <ATen/ops/ones.h>
#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include "emp/eval/nash.hpp"
#include "eval/statistics.hpp"

namespace emp {
namespace {

/// The paper's three forms of an error (its Table 3): absolute, relative and normalised by a range.
void add_errors(Json& metrics, const std::string& quantity, const Json::json_pointer& name,
                const Tensor& predicted, const Tensor& truth, double range) {
  const double error = average((predicted - truth).abs());
  metrics[quantity + "_mae"][name] = error;
  metrics[quantity + "_rmae"][name] = error / average(truth.abs());
  metrics[quantity + "_nmae"][name] = error / range;
}

/// Value and control errors at the states of the collision-free ground truth.
void add_prediction_errors(Json& metrics, const GameInfo& info, const Policy& policy,
                           const GroundTruth& truth) {
  const Tensor safe = truth.is_safe().nonzero().flatten();
  const auto rows = [&](const Tensor& samples) {
    return samples.index_select(0, safe).flatten(0, 1);
  };
  const States at{
      at::linspace(0, info.horizon, truth.states.size(1), at::kDouble).repeat(safe.size(0)),
      rows(truth.states)};

  const Tensor values = rows(truth.costs_to_go).t();
  if (const Tensor predicted = policy.predict(at).cost_to_go; predicted.defined()) {
    add_errors(metrics, "value", Json::json_pointer(), predicted, values,
               (values.max() - values.min()).item<double>());
  }

  const Tensor played = policy.controls(at);
  const Tensor optimal = rows(truth.controls);
  // `u_1` and `u_2` are scored together as `u`.
  for (const std::string& name : info.control_names) {
    std::vector<Tensor> predicted;
    std::vector<Tensor> expected;
    double range = 0;
    for (int k = 0; k < info.num_controls(); ++k) {
      if (shared_name(info.control_names[k]) != shared_name(name)) continue;
      predicted.push_back(played.select(1, k));
      expected.push_back(optimal.select(1, k));
      range = std::max(range, info.controls.width(k));
    }
    add_errors(metrics, "control", Json::json_pointer() / shared_name(name), at::cat(predicted),
               at::cat(expected), range);
  }
}

/// A at t = 0, against the largest c that the rollout from there meets.
Json safety_errors(const Tensor& predicted, const Tensor& met) {
  return {{"mae", average((predicted - met).abs())},
          {"right_sign", average(predicted.gt(0) == met.gt(0))},
          {"unsafe", count(met.gt(0).any(0))},
          {"false_safe", count(met.gt(0).any(0) & predicted.le(0).all(0))},
          {"false_unsafe", count(met.le(0).all(0) & predicted.gt(0).any(0))}};
}

/// `true_costs` [N] are summed over the players, and NaN where the ground truth is not
/// collision-free.
Json score_plays(const GameInfo& info, const Record& record, const TimeGrid& grid,
                 const Tensor& true_costs) {
  const Totals& result = record.totals;
  const Tensor collided = result.collided();
  const Tensor costs = result.costs.sum(0);
  Json score{{"starts", collided.size(0)},
             {"collisions", count(collided)},
             {"cost_ratio", nullptr},
             {"mean_cost", average(costs)},
             {"mean_costs", {average(result.costs[0]), average(result.costs[1])}},
             {"violations", Json::object()},
             {"states", collided.size(0) * (grid.periods + 1)},
             {"states_outside_domain", count(record.states_outside)}};
  for (int k = 0; k < info.num_constraints(); ++k) {
    score["violations"][info.constraint_names[k]] = count(result.least_gaps.select(1, k).le(0));
  }
  if (true_costs.defined()) {
    const Tensor compared = true_costs.isfinite() & ~collided;
    score["cost_ratio"] = average(costs, compared) / average(true_costs, compared);
    score["avoidable_collisions"] = count(true_costs.isfinite() & collided);
  }
  return score;
}

void add_ground_truth(Json& metrics, const Arena& arena, const GroundTruth& truth) {
  if (count(truth.is_safe()) > 0)
    add_prediction_errors(metrics, arena.game.info(), arena.policy, truth);
  metrics["ground_truth"] = {{"starts", truth.starts.size(0)},
                             {"collision_free", count(truth.is_safe())},
                             {"colliding", count(truth.is_solved() & ~truth.is_safe())},
                             {"unsolved", count(~truth.is_solved())}};
}

void add_nash_check(Json& metrics, const Arena& arena, const TestSet& tests) {
  const Tensor rows = (tests.truth ? tests.truth->is_safe() : tests.is_scored)
                          .nonzero()
                          .flatten()
                          .slice(0, 0, arena.settings.nash_starts);
  if (rows.size(0) == 0) return;
  metrics["nash"] =
      nash_check(arena, tests.starts.index_select(0, rows),
                 tests.truth ? tests.truth->controls.index_select(0, rows) : Tensor());
}

}  // namespace

TestSet make_test_set(const Game& game, const EvaluationSettings& settings,
                      const TruthSolver& solver, const Tensor& own_starts) {
  const auto score_all = [](const Tensor& starts, std::optional<GroundTruth> truth) {
    return TestSet{starts, at::ones(starts.size(0), at::kBool), std::move(truth)};
  };
  if (!settings.ground_truth)
    return score_all(own_starts.defined() ? own_starts : test_starts(game.info(), settings.starts),
                     std::nullopt);
  if (own_starts.defined()) {
    const Tensor dense = own_starts.contiguous();
    const std::string bytes(static_cast<const char*>(dense.data_ptr()), dense.nbytes());
    return score_all(dense, cached_ground_truth(game, solver.key + bytes, [&] {
                       return solve_starts(game.info(), BvpSolver(game, solver.settings), dense);
                     }));
  }

  const int64_t max_attempts = int64_t{settings.starts} * settings.attempts_per_start;
  GroundTruth truth = cached_ground_truth(
      game, fmt::format("{}{} of {} test starts", solver.key, settings.starts, max_attempts),
      [&] { return solve_test_stream(game, solver.settings, settings.starts, max_attempts); });
  if (const int64_t found = count(truth.is_safe()); found < settings.starts) {
    spdlog::warn("only {} of {} starts have a collision-free ground truth, and {} were wanted",
                 found, max_attempts, settings.starts);
    if (found == 0) return score_all(truth.starts, truth);
  }
  return {.starts = truth.starts, .is_scored = truth.is_safe(), .truth = truth};
}

Evaluation evaluate(const Arena& arena, const TestSet& tests, const Conditions& conditions) {
  const GameInfo& info = arena.game.info();
  const TimeGrid grid = arena.settings.grid(info);
  const Tensor scored = tests.is_scored.nonzero().flatten();
  const Tensor starts = tests.starts.index_select(0, scored);
  const Tensor set_aside = tests.starts.index_select(0, (~tests.is_scored).nonzero().flatten());

  Evaluation result{.metrics = {{"value_mae", nullptr}, {"control_mae", Json::object()}}};
  Json& metrics = result.metrics;
  Tensor true_costs;
  if (const auto& truth = tests.truth) {
    add_ground_truth(metrics, arena, *truth);
    true_costs = truth->costs_to_go.select(1, 0)
                     .sum(1)
                     .masked_fill(~truth->is_safe(), NAN)
                     .index_select(0, scored);
  }
  metrics["starts_outside_domain"] = count(is_outside_domain(info, starts));
  metrics["controller"] = name_of(arena.settings.controller);

  result.predicted = arena.policy.predict({starts.new_zeros(starts.size(0)), starts});
  const Tensor& predicted_worst = result.predicted.worst_constraint;
  for (const ControllerKind kind : controller_kinds) {
    const bool is_chosen = kind == arena.settings.controller;
    Record record = arena.play(kind, starts, conditions, is_chosen);
    if (is_chosen) std::tie(result.played, result.totals) = std::tie(record.played, record.totals);
    Json score = score_plays(info, record, grid, true_costs);
    if (!conditions.is_self_play()) {
      record = arena.play(kind, starts);
      metrics["self_play"][name_of(kind)] = score_plays(info, record, grid, true_costs);
    } else if (set_aside.size(0) > 0) {
      score["with_none_set_aside"] = {
          {"starts", tests.starts.size(0)},
          {"collisions",
           count(record.totals.collided()) + count(arena.play(kind, set_aside).totals.collided())}};
    }
    metrics["controllers"][name_of(kind)] = std::move(score);
    if (kind == ControllerKind::network && predicted_worst.defined())
      metrics["safety"] = safety_errors(predicted_worst, record.totals.worst_constraints);
  }
  add_nash_check(metrics, arena, tests);
  return result;
}

}  // namespace emp
