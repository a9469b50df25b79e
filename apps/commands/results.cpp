#include "commands/results.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "commands/reach_results.hpp"
#include "eval/judgement.hpp"

namespace emp {
namespace {

using ResultTable = Summary::Table;

std::string listed(const Json& numbers) {
  std::vector<std::string> items;
  for (const Json& number : numbers) items.push_back(figure(number));
  return fmt::format("{}", fmt::join(items, ", "));
}

ResultTable controllers_table(const std::string& title, const Json& controllers) {
  ResultTable table{title, {"network alone", "with the look-ahead"}};
  const Json& first = controllers["network"];
  const auto add = [&](std::string label, const auto& cell, std::string meaning) {
    table.rows.push_back(
        {std::move(label), {cell(first), cell(controllers["lookahead"])}, std::move(meaning)});
  };
  const auto of_starts = [](const char* key) {
    return [key](const Json& score) { return out_of(score[key], score["starts"]); };
  };
  add("Collisions", of_starts("collisions"),
      "Plays in which a gap of a player that this run controls reaches zero at any moment. The "
      "look-ahead simulates the network and corrects it, so it can be safe over a poor network.");
  add("  that could have been avoided", of_starts("avoidable_collisions"),
      "Those for which a collision-free play is known, from the ground truth or from a search.");
  if (first.contains("with_none_set_aside")) {
    add(
        "  with no start set aside",
        [&](const Json& score) { return of_starts("collisions")(score["with_none_set_aside"]); },
        "With the starts whose ground truth collides or was not found, too.");
  }
  for (const auto& [name, counts] : first["violations_by_player"].items()) {
    add(
        fmt::format("Violations of '{}', by player", name),
        [&](const Json& score) {
          return fmt::format(
              "{} of {}",
              fmt::join(score["violations_by_player"][name].get<std::vector<int64_t>>(), ", "),
              score["starts"].dump());
        },
        "Plays in which each player's gap to this constraint reaches zero.");
  }
  add(
      "Cost ratio", [](const Json& score) { return figure(score["cost_ratio"]); },
      "What the collision-free plays cost, over what the ground truth's do from the same starts. "
      "In self-play it should be 1.");
  add(
      "Mean cost, by player", [](const Json& score) { return listed(score["mean_costs"]); },
      "Running cost, terminal cost and penalty, over all plays.");
  add(
      "  of which penalty", [](const Json& score) { return listed(score["mean_penalties"]); },
      "The cost of coming close to a constraint, which stands in for that constraint in training.");
  add(
      "States outside the domain",
      [](const Json& score) { return out_of(score["states_outside_domain"], score["states"]); },
      "Moments of play outside game.domain, where the networks extrapolate.");
  return table;
}

ResultTable nash_table(const Json& nash) {
  ResultTable table{fmt::format("Best-response gain, {} starts", nash["starts"].dump()),
                    {"median", "95th centile", "largest"}};
  for (const auto& [key, against, meaning] :
       {std::tuple{"against_recorded_controls", "recorded",
                   "The share of its cost that a player saves if the others do as they did. It is "
                   "0 at an open-loop equilibrium."},
        {"against_feedback", "feedback",
         "The same if the others' networks react. It is 0 at a feedback equilibrium."}}) {
    for (const auto& [name, gains] : nash[key].items()) {
      table.rows.push_back(
          {fmt::format("{}, against {}", name, against),
           {percent(gains["median"]), percent(gains["p95"]), percent(gains["max"])},
           meaning});
    }
  }
  return table;
}

ResultTable certificate_table(const Json& certificate) {
  if (certificate.contains("collisions_by_opponent")) return worst_case_table(certificate);
  ResultTable table{
      "Certificate, for self-play only",
      {certificate["controller"].get<std::string>()},
      {{"Starts accepted",
        {out_of(certificate["accepted"], certificate["starts"])},
        fmt::format("Fresh starts whose predicted worst constraint value is at most {}.",
                    figure(certificate["threshold"]))},
       {"Collisions in those", {out_of(certificate["collisions"], certificate["accepted"])}},
       {"Collision rate in accepted starts",
        {fmt::format("at most {}, with {} confidence", percent(certificate["bound"]),
                     percent(certificate["confidence"]))},
        "The one-sided Clopper-Pearson bound."},
       {"False safe, false unsafe",
        {percent(certificate["false_safe_rate"]), percent(certificate["false_unsafe_rate"])},
        "The share accepted of the starts that collide, and the share refused of those that do "
        "not."}}};
  if (const auto truth = certificate.find("ground_truth"); truth != certificate.end()) {
    table.rows.push_back({"Accepted, where the ground truth is safe",
                          {fmt::format("{} of {}", percent(truth->at("accepted_share")),
                                       truth->at("collision_free").dump())}});
  }
  return table;
}

ResultTable errors_table(const Json& metrics) {
  ResultTable table{"Mean error against the ground truth",
                    {"absolute", "over mean size", "over range"}};
  if (!metrics["value_mae"].is_null()) {
    table.rows.push_back({"Value",
                          {figure(metrics["value_mae"]), figure(metrics["value_rmae"]),
                           figure(metrics["value_nmae"])},
                          "The predicted cost to go, along the ground truth's own plays."});
  }
  for (const auto& [name, error] : metrics["control_mae"].items()) {
    table.rows.push_back({"Control " + name,
                          {figure(error), figure(metrics["control_rmae"][name]),
                           figure(metrics["control_nmae"][name])},
                          "The network's control at the same states."});
  }
  return table;
}

ResultTable checks_table(const Json& metrics) {
  ResultTable table{"Checks"};
  const auto add = [&](const char* key, std::string label, const auto& cell, std::string meaning) {
    if (!metrics.value(key, Json()).is_null())
      table.rows.push_back({std::move(label), {cell(metrics[key])}, std::move(meaning)});
  };
  add(
      "best_response", "Gain from changing one's own controls",
      [](const Json& check) {
        return fmt::format("{}, over {} starts", percent(check["gain"]), check["starts"].dump());
      },
      "The share of its cost that a player could save, with no look-ahead. It is 0 at an "
      "equilibrium.");
  add(
      "safety", "Safety predicted rightly at the start",
      [](const Json& safety) {
        return fmt::format("{}, over {} starts", percent(safety["right_sign"]),
                           safety["starts"].dump());
      },
      "How often the network foresees whether its play will violate a constraint.");
  add(
      "ground_truth", "Ground truth",
      [](const Json& truth) {
        return fmt::format("of {} starts, {} collide and {} are unsolved", truth["starts"].dump(),
                           truth["colliding"].dump(), truth["unsolved"].dump());
      },
      "The equilibrium from each start, by a classical solver. The test stream sets "
      "aside starts that collide or are unsolved.");
  add(
      "refinement", "Refinement cycles kept",
      [](const Json& refinement) {
        return out_of(refinement["accepted_cycles"], refinement["cycles"]);
      },
      "A cycle of multigrid corrections is undone if validation gets worse.");
  add(
      "train_seconds", "Training", [](const Json& seconds) { return figure(seconds, 3) + " s"; },
      "");
  return table;
}

std::string note_on_ranges(const Json& ranges) {
  std::vector<std::string> parts;
  for (const auto& [name, ends] : ranges["scored"].items()) {
    parts.push_back(ends[0] == ends[1]
                        ? fmt::format("{} = {}", name, figure(ends[0]))
                        : fmt::format("{} from {} to {}", name, figure(ends[0]), figure(ends[1])));
  }
  return fmt::format(
      "Drawn starts have {}. The whole range has a penalty weight of {}, and units of {} "
      "in time and {} in cost.",
      fmt::join(parts, ", and "), ranges["penalty_weight"].get<std::string>(),
      figure(ranges["time_unit"]), figure(ranges["cost_unit"]));
}

std::string title_of_conditions(const Json& metrics) {
  std::string title = fmt::format("Against {}, with noise {}",
                                  metrics["opponent"].get<std::string>(), figure(metrics["noise"]));
  if (metrics.contains("filter")) title += ", filtered";
  if (metrics.contains("horizons"))
    title += fmt::format(", for {} horizons", metrics["horizons"].dump());
  return title;
}

std::vector<std::string> notes_on(const Json& metrics) {
  std::vector<std::string> notes;
  if (metrics.value("tuning", false))
    notes.emplace_back("These are the tuning starts, and not the test starts.");
  if (metrics.contains("/certificate/collisions_by_opponent"_json_pointer))
    notes.emplace_back(
        "A certificate covers only the opponents that it lists, within their assumed "
        "bounds. It rests on a sample, and is no proof.");
  if (metrics.contains("from"))
    notes.push_back(
        fmt::format("Training began with the weights of {}.", metrics["from"].get<std::string>()));
  if (metrics.contains("ranges")) notes.push_back(note_on_ranges(metrics["ranges"]));
  if (metrics.contains("anchors"))
    notes.push_back(fmt::format("Training used the solver's equilibria from {} other starts.",
                                figure(metrics["anchors"].value("solved", Json()), 9)));
  if (const int64_t improved = metrics.value("/ground_truth/improved_by_play"_json_pointer, 0))
    notes.push_back(fmt::format(
        "In {} starts the network's play led the solver to a cheaper ground truth.", improved));
  if (metrics.contains("changed_since_training"))
    notes.push_back(fmt::format(
        "The model was trained on another game. These differ: {}.",
        fmt::join(metrics["changed_since_training"].get<std::vector<std::string>>(), ", ")));
  if (const int64_t outside = metrics.value("starts_outside_domain", 0))
    notes.push_back(fmt::format("{} starts lie outside game.domain.",
                                out_of(outside, metrics["controllers"]["network"]["starts"])));
  if (metrics.contains("starts_not_in_replay"))
    notes.push_back(fmt::format("{} starts are left out, because the opponent's file lacks them.",
                                metrics["starts_not_in_replay"].dump()));
  return notes;
}

}  // namespace

Summary summarise_run(const Json& metrics) {
  Summary summary{title_of_run(metrics), judge_run(metrics), notes_on(metrics)};
  std::vector<ResultTable>& tables = summary.tables;
  if (metrics.contains("reach")) {
    tables = reach_tables(metrics["reach"]);
    for (const char* key : {"certificate", "certificate_of_safest_controls"}) {
      if (metrics.contains(key)) tables.push_back(worst_case_table(metrics[key]));
    }
    tables.push_back(checks_table(metrics));
    return summary;
  }
  if (metrics.contains("self_play"))
    tables.push_back(controllers_table(title_of_conditions(metrics), metrics["controllers"]));
  tables.push_back(controllers_table(
      metrics.contains("horizons") ? "In self-play, for one horizon" : "In self-play",
      metrics.value("self_play", metrics["controllers"])));
  if (metrics.contains("nash")) tables.push_back(nash_table(metrics["nash"]));
  if (metrics.contains("certificate")) tables.push_back(certificate_table(metrics["certificate"]));
  if (!metrics["control_mae"].empty()) tables.push_back(errors_table(metrics));
  tables.push_back(checks_table(metrics));
  return summary;
}

Summary summarise_solutions(const Json& metrics) {
  const Json& starts = metrics["starts"];
  ResultTable table{"Solutions"};
  for (const auto& [status, number] : metrics["statuses"].items())
    table.rows.push_back({"Starts: " + status, {out_of(number, starts)}});
  table.rows.push_back({"Collisions",
                        {out_of(metrics["collisions"], starts)},
                        "Solutions in which a gap reaches zero."});
  table.rows.push_back({"Mean cost",
                        {figure(metrics["mean_cost"])},
                        "Of the solved starts, summed over the players, with the penalty."});
  if (metrics.contains("median_grid_error")) {
    table.rows.push_back({"Error of the grid's values, median",
                          {percent(metrics["median_grid_error"])},
                          "Against the polished values that solutions.csv gives, or for the "
                          "epigraph form against a coarser grid."});
  }
  table.rows.push_back(
      {"Time for a start", {figure(1e3 * metrics["seconds_a_start"].get<double>(), 3) + " ms"}});
  std::vector tables{table};
  if (!metrics.value("best_response", Json()).is_null()) tables.push_back(checks_table(metrics));
  return {fmt::format("{}, solved by {}", metrics["game"].get<std::string>(),
                      metrics["method"].get<std::string>()),
          judge_solutions(metrics), notes_on(metrics), tables};
}

}  // namespace emp
