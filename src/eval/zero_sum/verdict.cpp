#include "eval/zero_sum/verdict.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

namespace emp::zero_sum {
namespace {

using Status = Verdict::Status;

/// Of the game's value: the most that a sound feedback policy gives away on average.
constexpr double tolerated_loss = 0.05;

Status judge_share(int64_t part, int64_t whole) {
  return part == 0 ? Status::ok
                   : unsolved_limits.judge(static_cast<double>(part) / static_cast<double>(whole));
}

/// For a fault that does not show the solutions from the run's own starts to be wrong.
Status at_most_doubtful(Status status) { return std::min(status, Status::doubtful); }

bool is_reinforcement(const Json& metrics) {
  return metrics["method"] == "ddpg" || metrics["method"] == "td3";
}

void judge_statuses(const Json& metrics, Verdict& verdict) {
  const Json& statuses = metrics["statuses"];
  const auto starts = metrics["starts"].get<int64_t>();
  const int64_t refused = statuses.value("infeasible", 0);
  const int64_t tried = starts - refused;
  verdict.add(at_most_doubtful(judge_share(refused, starts)),
              fmt::format("The game refuses {} of {} starts.", refused, starts),
              "solutions.csv gives the reason for each.");
  const int64_t failed = failed_fits(statuses);
  verdict.add(
      judge_share(failed, tried),
      fmt::format("No equilibrium was found from {} of {} feasible starts.", failed, tried),
      metrics["method"] == "bvp"
          ? "Raise bvp.attempts, and check that the first player can end the game from there."
          : "Try emp_solve on those starts. If it finds one, raise saldg.attempts or saldg.width.");
  const int64_t endless = statuses.value("timed_out", 0);
  verdict.add(judge_share(endless, tried),
              fmt::format("The play does not end from {} of {} feasible starts.", endless, tried),
              "Raise training.steps, or reinforcement.time_limit if the true play is that long.");
}

void judge_errors(const Json& metrics, Verdict& verdict) {
  if (!metrics["has_ground_truth"].get<bool>()) {
    if (is_reinforcement(metrics)) {
      verdict.add(Status::doubtful, "Nothing shows that the learned play is an equilibrium.",
                  "Leave evaluation.ground_truth on.");
    }
    return;
  }
  const auto compared = metrics["compared"].get<int64_t>();
  const int64_t results =
      metrics["statuses"].value("converged", 0) + metrics["statuses"].value("timed_out", 0);
  verdict.add(at_most_doubtful(judge_share(results - compared, results)),
              fmt::format("{} of {} results have no ground truth to be checked against.",
                          results - compared, results),
              "Raise bvp.attempts.");

  const bool has_failed = judge_share(metrics["far_off"], compared) == Status::failed;
  const int64_t off = metrics[has_failed ? "far_off" : "inexact"];
  verdict.add(
      has_failed ? Status::failed : at_most_doubtful(judge_share(off, compared)),
      fmt::format("The payoff or the final time is more than {:g}% off the ground truth's "
                  "from {} of {} starts.",
                  100 * (has_failed ? error_limits.failed : error_limits.doubtful), off, compared),
      is_reinforcement(metrics)
          ? "Raise training.steps, or use --method saldg."
          : "Compare the two paths in report.html. If both meet the conditions, give the game "
            "an `admits` that tells the equilibrium apart.");
}

void judge_feedback(const Json& feedback, const char* advice, Verdict& verdict) {
  const auto played = feedback["starts"].get<int64_t>();
  const auto unsolved = feedback["unsolved"].get<int64_t>();
  verdict.add(
      at_most_doubtful(judge_share(unsolved, played + unsolved)),
      fmt::format("The feedback policy is not scored on {} of {} fresh starts, which have no "
                  "ground truth.",
                  unsolved, played + unsolved),
      "Raise bvp.attempts.");
  if (played == 0) return;

  // Two faulty players can cancel out in self-play, so the worst of all the meetings counts.
  double lost = 0;
  for (const Json& meeting : feedback["losses"]) {
    const auto mean = meeting["mean"].get<double>();
    if (!(mean <= lost) && !std::isnan(lost)) lost = mean;
  }
  const auto value = feedback["mean_value"].get<double>();
  verdict.add(lost <= tolerated_loss * value ? Status::ok : Status::doubtful,
              fmt::format("From {} fresh starts the feedback policy gives away {:.3g} on average, "
                          "where the game's value is {:.3g}.",
                          played, lost, value),
              advice);
  const auto endless = feedback["losses"]["self_play"]["timed_out"].get<int64_t>();
  verdict.add(at_most_doubtful(judge_share(endless, played)),
              fmt::format("The feedback policy's own play does not end from {} of {} fresh starts.",
                          endless, played),
              advice);
}

}  // namespace

int64_t failed_fits(const Json& statuses) {
  return statuses.value("diverged", 0) + statuses.value("ends_early", 0) +
         statuses.value("inadmissible", 0);
}

Verdict judge(const Json& metrics) {
  Verdict verdict;
  judge_statuses(metrics, verdict);
  judge_errors(metrics, verdict);
  if (metrics.contains("feedback")) {
    judge_feedback(metrics["feedback"],
                   is_reinforcement(metrics)
                       ? "Train from more starts with --sample, or raise training.steps."
                       : "Fit it to more starts with --sample, or raise saldg.feedback_steps.",
                   verdict);
  }
  return verdict;
}

}  // namespace emp::zero_sum
