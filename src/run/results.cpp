#include "emp/run/results.hpp"

#include <algorithm>

#include "run/text_table.hpp"

namespace emp {
namespace {

void add_controllers(TextTable& table, const std::string& title, const Json& controllers) {
  std::vector<std::string> names;
  for (const auto& [name, score] : controllers.items()) names.push_back(name);
  table.add(title, names);
  const auto add_row = [&](std::string_view label, const auto& cell) {
    std::vector<std::string> cells;
    for (const Json& score : controllers) cells.push_back(cell(score));
    table.add(label, cells);
  };
  const auto collisions = [](const Json& score) {
    return out_of(score["collisions"], score["starts"]);
  };
  add_row("Collisions", collisions);
  if (controllers.front().contains("with_none_set_aside")) {
    add_row("  with no start set aside",
            [&](const Json& score) { return collisions(score["with_none_set_aside"]); });
  }
  if (std::ranges::any_of(controllers, [](const Json& score) {
        return score.value("avoidable_collisions", score["collisions"]) != score["collisions"];
      })) {
    add_row("  where the ground truth has none",
            [](const Json& score) { return score["avoidable_collisions"].dump(); });
  }
  add_row("Cost ratio", [](const Json& score) { return figure(score["cost_ratio"]); });
  add_row("Mean cost of each player", [](const Json& score) {
    return figure(score["mean_costs"][0]) + ", " + figure(score["mean_costs"][1]);
  });
  add_row("States outside the domain", [](const Json& score) {
    return percent(score["states_outside_domain"].get<double>() / score["states"].get<double>());
  });
  table.text += "\n";
}

void add_nash_check(TextTable& table, const Json& nash) {
  table.add(fmt::format("Best-response gain, {} starts", nash["starts"].dump()),
            {"median", "95th centile", "largest"});
  for (const auto& [key, against] :
       {std::pair{"against_recorded_controls", "recorded"}, {"against_feedback", "feedback"}}) {
    for (const auto& [name, gains] : nash[key].items()) {
      table.add(fmt::format("{}, against {}", name, against),
                {percent(gains["median"]), percent(gains["p95"]), percent(gains["max"])});
    }
  }
  table.text += "\n";
}

void add_certificate(TextTable& table, const Json& certificate) {
  table.add("Certificate, for self-play only", {certificate["controller"].get<std::string>()});
  table.add("Collision rate where A accepts",
            {fmt::format("at most {}, with {} confidence", percent(certificate["bound"]),
                         percent(certificate["confidence"]))});
  table.add("Collisions where A accepts",
            {out_of(certificate["collisions"], certificate["accepted"])});
  table.add("Starts that A accepts",
            {fmt::format("{}, where A <= {}", percent(certificate["accepted_share"]),
                         figure(certificate["threshold"]))});
  if (certificate.contains("ground_truth"))
    table.add("  of those with a safe ground truth",
              {percent(certificate["ground_truth"]["accepted_share"])});
  table.add("False safe, false unsafe",
            {percent(certificate["false_safe_rate"]), percent(certificate["false_unsafe_rate"])});
  table.text += "\n";
}

void add_errors(TextTable& table, const Json& metrics) {
  table.add("Error against the ground truth", {"MAE", "rMAE", "normalised"});
  if (!metrics["value_mae"].is_null()) {
    table.add("Value", {figure(metrics["value_mae"]), figure(metrics["value_rmae"]),
                        figure(metrics["value_nmae"])});
  }
  for (const auto& [name, error] : metrics["control_mae"].items()) {
    table.add("Control " + name, {figure(error), figure(metrics["control_rmae"][name]),
                                  figure(metrics["control_nmae"][name])});
  }
}

}  // namespace

std::string results_table(const Json& metrics) {
  TextTable table(metrics);
  if (metrics.contains("changed_since_training")) {
    table.text += fmt::format("The model was trained on another game. These differ: {}\n\n",
                              metrics["changed_since_training"].dump());
  }
  if (metrics.contains("self_play")) {
    table.text += fmt::format("  Opponent: {}. Noise: {}.\n",
                              metrics["opponent"].get<std::string>(), figure(metrics["noise"]));
    add_controllers(table, "Under these conditions", metrics["controllers"]);
  }
  add_controllers(table, "In self-play", metrics.value("self_play", metrics["controllers"]));
  if (metrics.contains("nash")) add_nash_check(table, metrics["nash"]);
  if (metrics.contains("certificate")) add_certificate(table, metrics["certificate"]);
  if (!metrics["control_mae"].empty()) {
    add_errors(table, metrics);
    table.text += "\n";
  }
  if (const auto safety = metrics.find("safety"); safety != metrics.end()) {
    table.add("A at t = 0", {fmt::format("MAE {}, right sign {:.1f}%", figure(safety->at("mae")),
                                         100 * safety->at("right_sign").get<double>())});
  }
  if (const auto truth = metrics.find("ground_truth"); truth != metrics.end()) {
    table.add("Ground truth",
              {fmt::format("{} starts: {} collide, {} unsolved", truth->at("starts").dump(),
                           truth->at("colliding").dump(), truth->at("unsolved").dump())});
  }
  if (metrics["starts_outside_domain"] != 0)
    table.add("Starts outside the domain", {metrics["starts_outside_domain"].dump()});
  if (const auto refinement = metrics.find("refinement"); refinement != metrics.end()) {
    table.add("Refinement",
              {fmt::format("{} cycles accepted, Bellman residual {} to {}",
                           out_of(refinement->at("accepted_cycles"), refinement->at("cycles")),
                           figure(refinement->at("bellman_residual_before")),
                           figure(refinement->at("bellman_residual_after")))});
  }
  if (!metrics["train_seconds"].is_null())
    table.add("Training", {fmt::format("{:.1f} s", metrics["train_seconds"].get<double>())});
  return table.text;
}

}  // namespace emp
