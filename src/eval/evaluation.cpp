#include "emp/eval/evaluation.hpp"

#include <ATen/TensorOperators.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/linspace.h>
#include <ATen/ops/ones.h>
#include <fmt/format.h>
#include <spdlog/spdlog.h>

namespace emp {
namespace {

int64_t count(const Tensor& flags) { return flags.sum().item<int64_t>(); }
double average(const Tensor& values) { return values.to(at::kDouble).mean().item<double>(); }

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
  add_errors(metrics, "value", Json::json_pointer(), policy.predict(at).cost_to_go, values,
             (values.max() - values.min()).item<double>());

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

Json score_rollouts(const GameInfo& info, const Totals& result, const TestSet& tests) {
  const Tensor collided = result.collided();
  const Tensor costs = result.costs.sum(0);
  Json score{
      {"starts", count(tests.is_scored)},
      {"collisions", count(collided & tests.is_scored)},
      {"cost_ratio", nullptr},
      {"mean_cost", average(costs.masked_select(tests.is_scored))},
      {"violations", Json::object()},
      {"with_none_set_aside", {{"starts", collided.size(0)}, {"collisions", count(collided)}}}};
  for (int k = 0; k < info.num_constraints(); ++k) {
    score["violations"][info.constraint_names[k]] =
        count(result.least_gaps.select(1, k).le(0) & tests.is_scored);
  }
  if (tests.truth) {
    const Tensor compared = tests.truth->is_safe() & ~collided;
    const Tensor true_costs = tests.truth->costs_to_go.select(1, 0).sum(1);
    score["cost_ratio"] =
        average(costs.masked_select(compared)) / average(true_costs.masked_select(compared));
    score["avoidable_collisions"] = count(tests.truth->is_safe() & collided);
  }
  return score;
}

}  // namespace

void EvaluationSettings::parameters(const Binder& bind) {
  bind("starts", starts, {1, 1e5});
  bind("attempts_per_start", attempts_per_start, {1, 100});
  bind("control_period", control_period, positive);
  bind("integration_step", integration_step, positive);
  bind("ground_truth", ground_truth);
}

TestSet make_test_set(const Game& game, const EvaluationSettings& settings,
                      const BvpSettings& solver, const std::string& solver_key,
                      const Tensor& own_starts) {
  const auto score_all = [](const Tensor& starts, std::optional<GroundTruth> truth) {
    return TestSet{starts, at::ones(starts.size(0), at::kBool), std::move(truth)};
  };
  if (!settings.ground_truth)
    return score_all(own_starts.defined() ? own_starts : test_starts(game.info(), settings.starts),
                     std::nullopt);
  if (own_starts.defined()) {
    const Tensor dense = own_starts.contiguous();
    const std::string bytes(static_cast<const char*>(dense.data_ptr()), dense.nbytes());
    return score_all(dense, cached_ground_truth(game, solver_key + bytes,
                                                [&] { return solve_starts(game, solver, dense); }));
  }

  const int64_t max_attempts = int64_t{settings.starts} * settings.attempts_per_start;
  GroundTruth truth = cached_ground_truth(
      game, fmt::format("{}{} of {} test starts", solver_key, settings.starts, max_attempts),
      [&] { return solve_test_stream(game, solver, settings.starts, max_attempts); });
  if (const int64_t found = count(truth.is_safe()); found < settings.starts) {
    spdlog::warn("only {} of {} starts have a collision-free ground truth, and {} were wanted",
                 found, max_attempts, settings.starts);
  }
  return {.starts = truth.starts, .is_scored = truth.is_safe(), .truth = truth};
}

Evaluation evaluate(const Game& game, const Policy& policy, const TestSet& tests,
                    const EvaluationSettings& settings) {
  const GameInfo& info = game.info();
  const TimeGrid grid =
      TimeGrid::covering(info.horizon, settings.control_period, settings.integration_step);
  const Trajectories played = simulate(game, self_play(policy), tests.starts, grid);
  const Totals result = totals(game, played, period_outcomes(game, played, Derivatives::none));
  const Tensor scored = tests.is_scored.nonzero().flatten();

  Json metrics{{"value_mae", nullptr}, {"control_mae", Json::object()}};
  if (const auto& truth = tests.truth) {
    if (count(truth->is_safe()) > 0) add_prediction_errors(metrics, info, policy, *truth);
    metrics["ground_truth"] = {{"starts", tests.starts.size(0)},
                               {"collision_free", count(truth->is_safe())},
                               {"colliding", count(truth->is_solved() & ~truth->is_safe())},
                               {"unsolved", count(~truth->is_solved())}};
  }
  metrics["safety"] =
      safety_errors(policy.predict(played.nodes(0, 1)).worst_constraint.index_select(1, scored),
                    result.worst_constraints.index_select(1, scored));
  metrics["controllers"]["network"] = score_rollouts(info, result, tests);
  return {std::move(metrics), played.select(scored)};
}

}  // namespace emp
