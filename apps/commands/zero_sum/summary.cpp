#include "commands/zero_sum/summary.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "eval/zero_sum/verdict.hpp"

namespace emp::zero_sum {
namespace {

std::string meaning_of_status(const std::string& status) {
  const Json meanings{
      {"converged", "An equilibrium was found, or the learned play came to an end."},
      {"infeasible", "The game refuses the start. solutions.csv says why."},
      {"diverged", "No path met the optimality conditions to the tolerance."},
      {"timed_out", "The play had not ended at the time limit."},
      {"ends_early",
       "The path meets the conditions, but the game would have ended before it does."},
      {"inadmissible", "The path meets the conditions, but the game's own test rejects it."}};
  return meanings.value(status, "");
}

Summary::Table solutions_table(const Json& metrics) {
  Summary::Table table{.title = "Solutions"};
  for (const auto& [status, number] : metrics["statuses"].items())
    table.rows.push_back(
        {"Starts: " + status, {out_of(number, metrics["starts"])}, meaning_of_status(status)});
  if (metrics["starts"] == 1) {
    table.rows.push_back(
        {"Final time", {figure(metrics["final_time"], 10)}, "When the play ends."});
    table.rows.push_back({"Payoff",
                          {figure(metrics["payoff"], 10)},
                          "What the first player minimises and the second maximises."});
  }
  for (const auto& [name, value] : metrics["diagnostics"].items())
    table.rows.push_back(
        {name, {figure(value)}, "A figure of the game's own, as a mean along the paths."});
  table.rows.push_back({"Time taken",
                        {figure(metrics["train_seconds"], 3) + " s"},
                        "Of training or solving, without the scoring."});
  return table;
}

Summary::Table errors_table(const Json& metrics) {
  return {
      .title = "Against the ground truth",
      .rows = {
          {"Starts compared",
           {out_of(metrics["compared"], metrics["starts"])},
           "Those with both a result and a ground truth, which is a classical solver's "
           "solution of the same optimality conditions."},
          {"Largest error of the final time",
           {figure(metrics["final_time_error"])},
           "In the game's unit of time."},
          {"Largest error of the payoff",
           {figure(metrics["payoff_error"])},
           "In the payoff's own unit."},
          {"Largest error of the path",
           {figure(metrics["path_error"])},
           "The distance between the two paths' states, at equal shares of their final times."}}};
}

void add_feedback_tables(const Json& feedback, std::vector<Summary::Table>& tables) {
  const int64_t drawn = feedback["starts"].get<int64_t>() + feedback["unsolved"].get<int64_t>();
  Summary::Table policy{.title = "Feedback policy",
                        .rows = {{"Fresh starts played",
                                  {out_of(feedback["starts"], drawn)},
                                  "Starts that the policy was not fitted to. Those without a "
                                  "ground truth are left out."}}};
  if (!feedback.contains("losses")) {
    tables.push_back(policy);
    return;
  }
  policy.rows.push_back({"Mean size of the game's value",
                         {figure(feedback["mean_value"])},
                         "The payoff under perfect play, against which to read the losses below."});
  for (const auto& [name, error] : feedback["control_mae"].items()) {
    policy.rows.push_back(
        {"Mean error of " + name,
         {figure(error)},
         "Of the policy's control along the ground truth's paths. A heading's is in radians."});
  }
  tables.push_back(policy);

  Summary::Table losses{.title = "Payoff that the policy gives away",
                        .columns = {"mean", "95th centile", "largest", "plays unfinished"}};
  for (const auto& [name, lost] : feedback["losses"].items()) {
    std::string label = name;
    std::ranges::replace(label, '_', ' ');
    std::string meaning =
        "The policy plays both seats. This is the payoff's distance from the value.";
    if (name.ends_with("exact"))
      meaning = "The opponent plays the closed form. This is the payoff's distance from the value.";
    if (name.ends_with("deviating"))
      meaning = "The opponent adds an error to its controls. Below zero, the policy gains by that.";
    losses.rows.push_back({label,
                           {figure(lost["mean"]), figure(lost["p95"]), figure(lost["max"]),
                            out_of(lost["timed_out"], feedback["starts"])},
                           meaning});
  }
  tables.push_back(losses);
}

}  // namespace

Summary summary_of(const Json& metrics) {
  Summary summary{.title = title_of_run(metrics),
                  .verdict = judge(metrics),
                  .tables = {solutions_table(metrics)}};
  if (metrics["compared"] != 0) summary.tables.push_back(errors_table(metrics));
  if (metrics.contains("feedback")) add_feedback_tables(metrics["feedback"], summary.tables);
  return summary;
}

}  // namespace emp::zero_sum
