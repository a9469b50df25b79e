#pragma once

/// Scores a model against the ground truth, and says whether it can be trusted.
///
///     const emp::Scores scores = emp::evaluate(model, {.settings = {"evaluation.starts=100"}});
///     if (scores.verdict.status() != emp::Verdict::Status::ok) retrain(scores.verdict.reasons);
///     const auto collisions = scores.controllers.at("network").collisions;
///
/// The usual mistake is to judge the learning by "lookahead", which is safe over a poor network
/// too.

#include "emp/core/hooks.hpp"
#include "emp/eval/verdict.hpp"
#include "emp/model.hpp"

namespace emp {

struct EvaluateOptions {
  std::string opponent = "self";      ///< As `emp_eval --opponent` takes it.
  Tensor starts;                      ///< [N, x]. Undefined takes the test starts.
  std::vector<std::string> settings;  ///< Each `evaluation.key=value`.
  Hooks hooks;
  std::optional<int> seat;  ///< The model's player, from 0, against an opponent or in a filter.
  std::filesystem::path filter;  ///< A run of the method reach, whose filter guards that player.
};

/// `docs/evaluation.md` defines each figure.
struct ControllerScore {
  int64_t starts = 0;
  int64_t collisions = 0;
  int64_t avoidable_collisions = 0;
  std::optional<double> cost_ratio;  ///< There is none without a ground truth.
  std::vector<double> mean_costs;    ///< For each player.
};

struct Scores {
  Verdict verdict;
  std::map<std::string, ControllerScore> controllers;  ///< "network" and "lookahead".
  std::optional<double> value_error;
  Trajectories played;  ///< By the controller that `evaluation.controller` names.
  Totals totals;        ///< Of those plays.
  Json metrics;         ///< Every figure, as `metrics.json` has it.
};

/// Throws InputError for a fault in the options, and Cancelled.
Scores evaluate(const TrainedModel& model, const EvaluateOptions& options = {});

}  // namespace emp
