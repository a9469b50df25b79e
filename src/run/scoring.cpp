#include "run/scoring.hpp"

#include "emp/sim/opponents.hpp"
#include "eval/certificate.hpp"
#include "eval/reach/certificate.hpp"
#include "eval/reach/evaluation.hpp"

namespace emp {
namespace {

/// The ground truth of a player's safety value, if the game is small enough to have one.
std::optional<LevelSet> reach_grid(const Experiment& experiment, const ReachPolicy& reach,
                                   int player) {
  if (!experiment.evaluation.ground_truth ||
      experiment.game->info().num_states() > max_level_set_states)
    return std::nullopt;
  LevelSetSettings settings = experiment.level_set;
  settings.equation = LevelSetSettings::Equation::reach;
  settings.team = reach.guard(player).team();
  return solve_level_set(*experiment.game, settings);
}

void score_reach(Scoring& scoring, const Experiment& experiment, const ReachPolicy& reach,
                 const Tensor& own_starts, const PlayConditions& conditions) {
  const EvaluationSettings& settings = experiment.evaluation;
  const std::optional<LevelSet> grid = reach_grid(experiment, reach, conditions.own_seat);
  const Contest contest{scoring.evaluator, reach, conditions.own_seat, grid};
  scoring.tests.starts =
      own_starts.defined() ? own_starts : settings.stream(experiment.game->info(), settings.starts);
  scoring.evaluation = evaluate_reach(contest, scoring.tests.starts, conditions);
  if (settings.certify == 0) return;
  const WorstCaseCertifier certifier(contest);
  Json& metrics = scoring.evaluation.metrics;
  metrics["certificate"] = certifier.certify(
      "filter over idle controls",
      [&] { return std::make_unique<FeedbackLaw>(constant_opponent(*experiment.game)); }, true);
  metrics["certificate_of_safest_controls"] = certifier.certify(
      "safest controls",
      [&] { return std::make_unique<FeedbackLaw>(reach.saddle(contest.player)); }, false);
}

Json certify_filter(const Evaluator& evaluator, const Conditions& conditions) {
  const int seat = conditions.own_seat;
  const std::optional<LevelSet> grid =
      reach_grid(*conditions.filter_experiment, *conditions.filter, seat);
  const ControllerKind& kind = evaluator.settings.controller;
  const Contest contest{evaluator, *conditions.filter, seat, grid};
  return WorstCaseCertifier(contest).certify(
      "filter over " + kind,
      [&] { return Controllers::at(kind).make(evaluator.deployed(), evaluator.policy, seat); },
      true);
}

void score_equilibrium(Scoring& scoring, const Experiment& experiment, const Tensor& own_starts,
                       const Conditions& conditions) {
  auto& [evaluator, tests, evaluation] = scoring;
  tests = make_test_set(evaluator.game, experiment.evaluation, experiment.truth, own_starts);
  improve_ground_truth(tests, evaluator, *experiment.truth.solver);
  evaluation = evaluate(evaluator, tests, conditions);
  if (conditions.filter)
    evaluation.safety_values =
        conditions.filter->values(conditions.own_seat, evaluation.played.nodes(0, 1));
  if (experiment.evaluation.certify == 0) return;
  evaluation.metrics["certificate"] =
      conditions.filter
          ? certify_filter(evaluator, conditions)
          : certify(evaluator, make_test_set(evaluator.game, experiment.evaluation,
                                             experiment.truth, certification_starts(evaluator))
                                   .truth);
}

/// What is one for the whole of `game.ranges`, and the values that are scored.
Json describe_ranges(const GameInfo& info) {
  const Config settings = Config::parse(info.settings, "game");
  const Entry* penalty = settings.find("game.penalty_weight");
  Json ranges{{"time_unit", info.units.time},
              {"cost_unit", info.units.cost},
              {"penalty_weight", penalty != nullptr ? penalty->items[0] : "0"}};
  const Box scored = info.picked_starts();
  for (int i = info.num_moving_states(); i < info.num_states(); ++i)
    ranges["scored"][info.state_names[i]] = {scored.lower[i], scored.upper[i]};
  return ranges;
}

}  // namespace

Scoring::Scoring(const Experiment& experiment, const Policy& policy, const Tensor& own_starts,
                 const Conditions& conditions)
    : evaluator{*experiment.game, policy, experiment.evaluation,
                static_cast<uint64_t>(experiment.seed)} {
  if (const auto* reach = dynamic_cast<const ReachPolicy*>(&policy)) {
    score_reach(*this, experiment, *reach, own_starts, conditions);
  } else {
    score_equilibrium(*this, experiment, own_starts, conditions);
  }
  Json& metrics = evaluation.metrics;
  metrics["noise"] = conditions.noise;
  if (!conditions.is_self_play() || experiment.learning.reach)
    metrics["seat"] = conditions.own_seat + 1;
  if (experiment.evaluation.tuning && !own_starts.defined()) metrics["tuning"] = true;
  if (evaluator.game.info().num_ranged() > 0)
    metrics["ranges"] = describe_ranges(evaluator.game.info());
}

}  // namespace emp
