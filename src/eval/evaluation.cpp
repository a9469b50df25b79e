#include "eval/evaluation.hpp"

#include <atomic>
#include <map>

#include <ATen/TensorOperators.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/linspace.h>
#include <ATen/ops/ones.h>
#include <ATen/ops/stack.h>
#include <fmt/format.h>

#include "core/progress.hpp"
#include "emp/core/errors.hpp"
#include "eval/avoidance.hpp"
#include "eval/nash.hpp"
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
  return {{"starts", met.size(1)},
          {"mae", average((predicted - met).abs())},
          {"right_sign", average(predicted.gt(0) == met.gt(0))},
          {"unsafe", count(met.gt(0).any(0))},
          {"false_safe", count(met.gt(0).any(0) & predicted.le(0).all(0))},
          {"false_unsafe", count(met.le(0).all(0) & predicted.gt(0).any(0))}};
}

/// Starts of the test set, with what is known of them.
struct Selection {
  Selection(const TestSet& tests, const Tensor& is_chosen)
      : numbers(is_chosen.nonzero().flatten()), starts(tests.starts.index_select(0, numbers)) {
    if (!tests.truth) return;
    true_costs = tests.truth->costs_to_go.select(1, 0).index_select(0, numbers).t();
    true_gaps = tests.truth->least_gaps.index_select(0, numbers);
  }

  Tensor numbers;
  Tensor starts;
  Tensor true_costs;  ///< [P, N]. Like the next, it is NaN where unsolved, and undefined without a
                      ///< ground truth.
  Tensor true_gaps;
};

/// Which of the starts that `collided` need not have. In self-play the ground truth says so.
Tensor avoidable_among(const Evaluator& evaluator, const Selection& chosen,
                       const PlayConditions& conditions, const Tensor& collided) {
  const bool asks_truth = chosen.true_gaps.defined() && !conditions.opponent;
  const Tensor known =
      asks_truth ? collided & (chosen.true_gaps > 0) : collided.new_zeros(collided.size(0));
  const Tensor rows =
      (asks_truth ? collided & chosen.true_gaps.isnan() : collided).nonzero().flatten();
  return known.index_copy(0, rows,
                          is_avoidable(evaluator, chosen.starts.index_select(0, rows), conditions,
                                       chosen.numbers.index_select(0, rows)));
}

/// Over the plays that are collision-free, as their ground truth is.
void compare_costs(Json& score, const Tensor& costs, const Tensor& collided,
                   const Selection& chosen) {
  const Tensor is_compared = (chosen.true_gaps > 0) & ~collided;
  if (count(is_compared) == 0) return;
  // Against the costs' sizes, so that dearer play is above 1 where costs are negative too.
  const Tensor sizes = chosen.true_costs.abs().sum(0);
  const Tensor excess = (costs - chosen.true_costs).sum(0);
  const double size = average(sizes, is_compared);
  score["cost_ratio"] = 1 + average(excess, is_compared) / size;
  score["compared"] = count(is_compared);
  score["cheaper_than_ground_truth"] =
      count(is_compared & (excess < -0.05 * sizes.clamp_min(size)));
}

Json for_each_player(const Tensor& rows, const auto& figure) {
  Json list = Json::array();
  for (const Tensor& row : rows.unbind()) list.push_back(figure(row));
  return list;
}

Json score_plays(const Evaluator& evaluator, const Record& record, const Selection& chosen,
                 const Totals& guarded, const Tensor& is_avoidable) {
  const GameInfo& info = evaluator.game.info();
  const auto mean = [](const Tensor& row) { return average(row); };
  const Tensor collided = guarded.collided();
  Json score{{"starts", collided.size(0)},
             {"collisions", count(collided)},
             {"avoidable_collisions", count(collided & is_avoidable)},
             {"cost_ratio", nullptr},
             {"mean_cost", average(guarded.costs.sum(0))},
             {"mean_costs", for_each_player(guarded.costs, mean)},
             {"mean_penalty", average(guarded.penalties.sum(0))},
             {"mean_penalties", for_each_player(guarded.penalties, mean)},
             {"violations", Json::object()},
             {"violations_by_player", Json::object()},
             {"states", collided.size(0) * (evaluator.grid().periods + 1)},
             {"states_outside_domain", count(record.states_outside)}};
  for (int k = 0; const std::string& name : info.constraint_names) {
    score["violations"][name] = count(guarded.least_gaps.select(2, k).le(0).any(0));
    score["violations_by_player"][name] =
        for_each_player(record.totals.least_gaps.select(2, k++).le(0), count);
  }
  if (chosen.true_costs.defined() && !evaluator.recedes)
    compare_costs(score, guarded.costs, collided, chosen);
  return score;
}

/// The plays of both controllers under the same conditions.
struct Round {
  Round(const Evaluator& evaluator, const Selection& chosen, const PlayConditions& conditions,
        bool keeps_trajectories) {
    std::vector<Tensor> collisions;
    for (const ControllerKind& kind : Controllers::names()) {
      records[kind] = evaluator.play(kind, chosen.starts, conditions,
                                     keeps_trajectories && kind == evaluator.settings.controller,
                                     chosen.numbers);
      collisions.push_back(records[kind].totals.guarding(conditions.seat()).collided());
    }
    // Where one controller is safe, the other could have been.
    const Tensor all = at::stack(collisions);
    is_avoidable = avoidable_among(evaluator, chosen, conditions, all.all(0)) | ~all.all(0);
    for (const auto& [kind, record] : records)
      scores[kind] = score_plays(evaluator, record, chosen,
                                 record.totals.guarding(conditions.seat()), is_avoidable);
  }

  std::map<ControllerKind, Record> records;
  Tensor is_avoidable;
  Json scores;
};

/// Collisions, cost and error in equal parts of each parameter's range.
Json scores_by_parameter(const GameInfo& info, const Selection& chosen, const Round& round,
                         const Tensor& predicted) {
  constexpr int parts = 8;
  const Totals& alone = round.records.at(network_alone).totals;
  Json all;
  for (int i = info.num_moving_states(); i < info.num_states(); ++i) {
    const double width = info.domain.width(i) / parts;
    const Tensor places =
        ((chosen.starts.select(1, i) - info.domain.lower[i]) / width).floor().clamp_max(parts - 1);
    for (int part = 0; part < parts; ++part) {
      const Tensor is_here = places == part;
      if (count(is_here) == 0) continue;
      Json score{{"value", average(chosen.starts.select(1, i), is_here)},
                 {"starts", count(is_here)}};
      for (const auto& [kind, record] : round.records)
        score["collisions"][kind] = count(record.totals.collided() & is_here);
      if (chosen.true_costs.defined())
        compare_costs(score, alone.costs, alone.collided() | ~is_here, chosen);
      if (chosen.true_costs.defined() && predicted.defined())
        score["value_mae"] = average((predicted - chosen.true_costs).abs().mean(0),
                                     is_here & (chosen.true_gaps > 0));
      all[info.state_names[i]].push_back(score);
    }
  }
  return all;
}

void add_set_aside(Json& scores, const Evaluator& evaluator, const Selection& set_aside) {
  if (set_aside.starts.size(0) == 0) return;
  for (const ControllerKind& kind : Controllers::names()) {
    Json& score = scores[kind];
    const int64_t collisions = count(evaluator.play(kind, set_aside.starts).totals.collided());
    score["with_none_set_aside"] =
        Json{{"starts", score["starts"].get<int64_t>() + set_aside.starts.size(0)},
             {"collisions", score["collisions"].get<int64_t>() + collisions}};
  }
}

void add_ground_truth(Json& metrics, const Evaluator& evaluator, const GroundTruth& truth) {
  if (count(truth.is_safe()) > 0)
    add_prediction_errors(metrics, evaluator.game.info(), evaluator.policy, truth);
  metrics["ground_truth"] = {{"starts", truth.starts.size(0)},
                             {"collision_free", count(truth.is_safe())},
                             {"colliding", count(truth.is_solved() & ~truth.is_safe())},
                             {"unsolved", count(~truth.is_solved())}};
}

void add_nash_check(Json& metrics, const Evaluator& evaluator, const TestSet& tests) {
  const Tensor rows = (tests.truth ? tests.truth->is_safe() : tests.is_scored)
                          .nonzero()
                          .flatten()
                          .slice(0, 0, evaluator.settings.nash_starts);
  if (rows.size(0) == 0) return;
  metrics["nash"] =
      nash_check(evaluator, tests.starts.index_select(0, rows),
                 tests.truth ? tests.truth->controls.index_select(0, rows) : Tensor());
}

}  // namespace

TestSet make_test_set(const Game& game, const EvaluationSettings& settings,
                      const TruthSolver& solver, const Tensor& own_starts) {
  const auto score_all = [](const Tensor& starts, std::optional<GroundTruth> truth) {
    return TestSet{starts, at::ones(starts.size(0), at::kBool), std::move(truth)};
  };
  if (!settings.ground_truth)
    return score_all(
        own_starts.defined() ? own_starts : settings.stream(game.info(), settings.starts),
        std::nullopt);
  if (own_starts.defined()) {
    const Tensor dense = own_starts.contiguous();
    const std::string bytes(static_cast<const char*>(dense.data_ptr()), dense.nbytes());
    return score_all(dense, cached_ground_truth(game, solver.key + bytes, [&] {
                       return solve_starts(game.info(), *solver.solver, dense);
                     }));
  }

  const int64_t max_attempts = settings.max_attempts();
  GroundTruth truth =
      cached_ground_truth(game,
                          fmt::format("{}{} of {} {} starts", solver.key, settings.starts,
                                      max_attempts, settings.tuning ? "tuning" : "test"),
                          [&] { return solve_stream(game, *solver.solver, settings); });
  if (const int64_t found = count(truth.is_safe()); found < settings.starts) {
    warn("only {} of {} starts have a collision-free ground truth, and {} were wanted", found,
         max_attempts, settings.starts);
    if (found == 0) return score_all(truth.starts, truth);
  }
  return {.starts = truth.starts, .is_scored = truth.is_safe(), .truth = truth};
}

void improve_ground_truth(TestSet& tests, const Evaluator& evaluator, const StartSolver& solver) {
  if (!tests.truth) return;
  const GroundTruth& truth = *tests.truth;
  const Totals played = evaluator.play(network_alone, tests.starts).totals;
  const Tensor true_costs = truth.costs_to_go.select(1, 0);
  const Tensor values = true_costs.sum(1).nan_to_num(INFINITY, INFINITY);
  const Tensor margins =
      0.005 * true_costs.abs().sum(1).nan_to_num(0) + 0.01 * evaluator.game.info().units.cost;
  const Tensor rows =
      (~played.collided() & (played.costs.sum(0) < values - margins)).nonzero().flatten();
  if (rows.size(0) == 0) return;
  const Trajectories rivals =
      evaluator.play(network_alone, tests.starts.index_select(0, rows), {}, true).played;
  std::atomic<int64_t> improved = 0;
  parallel_jobs(rows.size(0), [&](int64_t i) {
    const auto row = rows[i].item<int64_t>();
    const Tensor controls = rivals.controls.select(1, i).contiguous();
    const Equilibrium result = solver.polish(
        Eigen::VectorXd::Map(rows_of<double>(tests.starts)[row], tests.starts.size(1)),
        RowMatrix::Map(controls.data_ptr<double>(), controls.size(0), controls.size(1)),
        rivals.grid.control_period.substeps);
    if (result.summed_value() >= (values[row] - margins[row]).item<double>()) return;
    truth.store(row, result);
    ++improved;
  });
  tests.improved = improved;
}

Evaluation evaluate(const Evaluator& evaluator, const TestSet& tests,
                    const PlayConditions& conditions) {
  const Tensor is_played =
      conditions.is_playable.defined()
          ? tests.is_scored & conditions.is_playable.slice(0, 0, tests.starts.size(0))
          : tests.is_scored;
  const Selection scored(tests, is_played);
  const Tensor& starts = scored.starts;
  if (starts.size(0) == 0)
    throw InputError("the opponent's file has none of the starts that are scored");

  Json metrics{{"value_mae", nullptr}, {"control_mae", Json::object()}};
  if (tests.truth) {
    add_ground_truth(metrics, evaluator, *tests.truth);
    metrics["ground_truth"]["improved_by_play"] = tests.improved;
  }
  metrics["starts_outside_domain"] = count(is_outside_domain(evaluator.game.info(), starts));
  if (const int64_t missing = count(tests.is_scored & ~is_played))
    metrics["starts_not_in_replay"] = missing;
  metrics["controller"] = evaluator.settings.controller;

  // The ground truth is for one horizon, so a receding game is played both ways.
  const Evaluator deployed = evaluator.deployed();
  const bool is_plain = conditions.is_self_play() && !deployed.recedes;
  const Round asked(deployed, scored, conditions, /*keeps_trajectories=*/true);
  const Round own = is_plain ? asked : Round(evaluator, scored, {}, false);
  metrics["controllers"] = asked.scores;
  if (deployed.recedes) metrics["horizons"] = evaluator.settings.horizons;
  if (is_plain) {
    add_set_aside(metrics["controllers"], evaluator, {tests, ~tests.is_scored});
  } else {
    metrics["self_play"] = own.scores;
  }

  const Totals& alone = own.records.at(network_alone).totals;
  const Policy::Prediction predicted =
      evaluator.policy.predict({starts.new_zeros(starts.size(0)), starts});
  if (evaluator.game.info().num_ranged() > 0)
    metrics["by_parameter"] =
        scores_by_parameter(evaluator.game.info(), scored, own, predicted.cost_to_go);
  if (predicted.worst_constraint.defined())
    metrics["safety"] = safety_errors(predicted.worst_constraint, alone.worst_constraints);
  if (const Tensor safe = (~alone.collided()).nonzero().flatten(); safe.size(0) > 0)
    metrics["best_response"] = brief_nash_check(evaluator, starts.index_select(0, safe));
  add_nash_check(metrics, evaluator, tests);

  const Record& chosen = asked.records.at(evaluator.settings.controller);
  const Totals guarded = chosen.totals.guarding(conditions.seat());
  return {metrics,  scored.numbers, chosen.played, guarded, guarded.collided() & asked.is_avoidable,
          predicted};
}

}  // namespace emp
