#include "eval/judgement.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "eval/reach/evaluation.hpp"

namespace emp {
namespace {

using Status = Verdict::Status;

/// A count with its total.
struct Tally {
  Tally(const Json& counted, const Json& total) : part(counted), whole(total) {}
  double share() const {
    return whole > 0 ? static_cast<double>(part) / static_cast<double>(whole) : 0;
  }

  int64_t part;
  int64_t whole;
};

std::string format_as(const Tally& tally) {
  return fmt::format("{} of {}", tally.part, tally.whole);
}

/// For a fault that lies with the game or its ground truth, and so does not condemn the controller.
Status doubt(const Limits& limits, double size) {
  return std::min(limits.judge(size), Status::doubtful);
}

constexpr const char* solver_advice =
    "Give the game `guesses` near each way of passing, or raise game.gap_scales.";
constexpr const char* colliding_advice =
    "Move game.starts, widen game.controls, or raise game.penalty_weight.";

void judge_collisions(Verdict& verdict, const Json& metrics, const Json& alone) {
  const Tally own(alone["avoidable_collisions"], alone["starts"]);
  verdict.add(avoidable_collision_limits.judge(own.share()),
              fmt::format("The network alone collides in {} starts where it need not.", own),
              "Raise training.steps. If the validation cost has stopped falling, raise "
              "game.gap_scales, so that the penalty begins sooner.");
  if (!metrics.contains("self_play")) return;
  const Json& tested = metrics["controllers"]["network"];
  const Tally disturbed(tested["avoidable_collisions"], tested["starts"]);
  if (metrics.contains("horizons") && metrics.value("opponent", "self") == "self") {
    verdict.add(avoidable_collision_limits.judge(disturbed.share()),
                fmt::format("Over {} horizons, the network alone collides in {} starts.",
                            metrics["horizons"].dump(), disturbed),
                "Raise training.steps, or game.horizon if danger is seen too late.");
    return;
  }
  verdict.add(doubt(avoidable_collision_limits, disturbed.share()),
              fmt::format("With this opponent and noise, the network alone collides in {} starts "
                          "where it need not.",
                          disturbed),
              "It was trained to meet its own like. Raise rollouts.deviating_share, or train with "
              "a larger collision distance.");
}

void judge_costs(Verdict& verdict, const Json& alone) {
  if (alone["cost_ratio"].is_null()) return;
  const double ratio = alone["cost_ratio"];
  verdict.add(
      excess_cost_limits.judge(ratio - 1),
      fmt::format(
          "The network's collision-free plays cost {:.3g} times what the ground truth's do.",
          ratio),
      "Raise training.steps, or lower training.learning_rate if the losses jump. The report's "
      "plays show whether it passes on the wrong side.");
  const Tally cheaper(alone["cheaper_than_ground_truth"], alone["compared"]);
  if (ratio - 1 <= excess_cost_limits.doubtful) {
    verdict.add(
        std::max(doubt(saved_cost_limits, 1 - ratio), doubt(beaten_truth_limits, cheaper.share())),
        fmt::format("The network plays more cheaply than the ground truth: the cost ratio is "
                    "{:.3g}, and it saves over 5% in {} starts. "
                    "Either the solver misses the best equilibrium, or the network's play is none.",
                    ratio, cheaper),
        fmt::format("{} Then check with emp_eval --nash 20.", solver_advice));
  }
}

void judge_equilibrium(Verdict& verdict, const Json& metrics, const char* whose,
                       const char* advice) {
  if (metrics.value("best_response", Json()).is_null()) return;
  const Json& check = metrics["best_response"];
  const double gain = check["gain"];
  verdict.add(best_response_limits.judge(gain),
              fmt::format("{} play is no equilibrium: over {} starts, a player who "
                          "changes its own controls saves {:.3g}% of its cost.",
                          whose, check["starts"].dump(), 100 * gain),
              advice);
}

void judge_validation(Verdict& verdict, const Json& metrics) {
  const Json validation = metrics.value("validation", Json::object());
  if (!validation.value("best_cost", Json()).is_number()) return;
  // One collision's penalty can outweigh all other plays, and collisions have a check of their own.
  const double more_collisions =
      validation.value("final_collisions", 0.0) - validation.value("best_collisions", 0.0);
  if (more_collisions > 0 && more_collisions <= stray_collisions) return;
  const double best = validation["best_cost"];
  const double last =
      validation["final_cost"].is_number() ? validation["final_cost"].get<double>() : NAN;
  verdict.add(doubt(relapse_limits, last == best ? 0 : (last - best) / std::abs(best)),
              fmt::format("Training ended worse than it had been: the validation cost rose from "
                          "{:.4g} at step {} to {:.4g}.",
                          best, validation["best_step"].dump(), last),
              "Lower training.learning_rate.");
}

void judge_domain(Verdict& verdict, const Json& plays, std::string_view advice) {
  const Tally outside(plays["states_outside_domain"], plays["states"]);
  verdict.add(doubt(outside_domain_limits, outside.share()),
              fmt::format("The plays leave game.domain: {} states lie outside it.", outside),
              std::string(advice));
}

void judge_ground_truth(Verdict& verdict, const Json& truth) {
  const Tally unsolved(truth["unsolved"], truth["starts"]);
  verdict.add(
      doubt(unsolved_limits, unsolved.share()),
      fmt::format("{} starts have no ground truth, so the scores may leave out the hard ones.",
                  unsolved),
      solver_advice);
  const Tally colliding(truth["colliding"], truth["starts"]);
  verdict.add(doubt(colliding_equilibria_limits, colliding.share()),
              fmt::format("The ground truth itself collides in {} starts.", colliding),
              colliding_advice);
}

}  // namespace

Json summarise_validation(const TrainingLog& log) {
  Json summary;
  for (const LogRow& row : log) {
    std::map<std::string, double> figures(row.figures.begin(), row.figures.end());
    if (!figures.contains("validation_cost") || row.stage == "cycle_undone") continue;
    const double cost = figures["validation_cost"];
    const double collisions = figures["validation_collisions"];
    summary.update({{"final_cost", cost}, {"final_collisions", collisions}});
    if (cost < summary.value("best_cost", HUGE_VAL))
      summary.update(
          {{"best_cost", cost}, {"best_collisions", collisions}, {"best_step", row.step}});
  }
  return summary;
}

Verdict judge_run(const Json& metrics) {
  if (metrics.contains("reach")) return judge_reach(metrics);
  const Json& alone =
      metrics[metrics.contains("self_play") ? "self_play" : "controllers"]["network"];
  Verdict verdict;
  judge_collisions(verdict, metrics, alone);
  judge_costs(verdict, alone);
  judge_equilibrium(
      verdict, metrics, "The network's",
      "Raise training.steps, and look for a loss that does not fall in the report. If the cost "
      "ratio is near 1, see whether emp_solve finds an equilibrium at all.");
  judge_validation(verdict, metrics);
  judge_domain(verdict, metrics.contains("horizons") ? metrics["controllers"]["network"] : alone,
               "If the other figures are good, widen game.domain as emp_check says.");
  if (metrics.contains("ground_truth")) judge_ground_truth(verdict, metrics["ground_truth"]);
  return verdict;
}

Verdict judge_solutions(const Json& metrics) {
  Verdict verdict;
  const Tally unsolved(metrics["unsolved"], metrics["starts"]);
  const bool is_grid = metrics.contains("inaccurate");
  verdict.add(unsolved_limits.judge(unsolved.share()),
              fmt::format("No solution was found from {} starts. solutions.csv says why for each.",
                          unsolved),
              is_grid ? "Widen levelset.domain." : solver_advice);
  if (metrics.value("is_worst_case", false)) return verdict;  // Unsafe starts are its result.
  const Tally colliding(metrics["collisions"], metrics["starts"]);
  verdict.add(doubt(colliding_equilibria_limits, colliding.share()),
              fmt::format("The solutions collide in {} starts.", colliding), colliding_advice);
  judge_equilibrium(verdict, metrics, "The solver's",
                    "Give the game `guesses`. A game of pursuit may have no open-loop equilibrium, "
                    "so also try game.equilibrium: feedback.");
  if (is_grid) {
    const Tally inaccurate(metrics["inaccurate"], metrics["starts"]);
    verdict.add(doubt(unsolved_limits, inaccurate.share()),
                fmt::format("The grid's own values, which grid.pt and the report's maps show, are "
                            "over {1:g}% off at {0} starts.",
                            inaccurate, 100 * grid_error_limits.doubtful),
                "Raise levelset.points, or narrow levelset.domain. solutions.csv has each start's "
                "estimate.");
  } else {
    judge_domain(verdict, metrics,
                 "Widen game.domain if these plays look right in the report. If not, give the game "
                 "`guesses`.");
  }
  return verdict;
}

}  // namespace emp
