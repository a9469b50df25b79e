#include "emp/run/results.hpp"

#include <algorithm>
#include <iterator>
#include <span>

#include <ATen/ops/cat.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace emp {
namespace {

std::string figure(const Json& number) {
  if (!number.is_number() || !std::isfinite(number.get<double>())) return "-";
  return fmt::format("{:.4g}", number.get<double>());
}

std::string share(const Json& part, const Json& whole) {
  return fmt::format("{} of {}", part.get<int64_t>(), whole.get<int64_t>());
}

class Table {
 public:
  void add(std::string_view label, const std::vector<std::string>& cells) {
    std::string line = fmt::format("  {:<38}{:<18}", label, fmt::join(cells, ""));
    line.erase(line.find_last_not_of(' ') + 1);
    text += line + "\n";
  }

  std::string text;
};

std::string percent(const Json& number) {
  return figure(number) == "-" ? "-" : fmt::format("{:.3g}%", 100 * number.get<double>());
}

void add_controllers(Table& table, const std::string& title, const Json& controllers) {
  std::vector<std::string> names;
  for (const auto& [name, score] : controllers.items()) names.push_back(name);
  table.add(title, names);
  const auto add_row = [&](std::string_view label, const auto& cell) {
    std::vector<std::string> cells;
    for (const Json& score : controllers) cells.push_back(cell(score));
    table.add(label, cells);
  };
  const auto collisions = [](const Json& score) {
    return share(score["collisions"], score["starts"]);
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

void add_nash_check(Table& table, const Json& nash) {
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

void add_certificate(Table& table, const Json& certificate) {
  table.add("Certificate, for self-play only", {certificate["controller"].get<std::string>()});
  table.add("Collision rate where A accepts",
            {fmt::format("at most {}, with {} confidence", percent(certificate["bound"]),
                         percent(certificate["confidence"]))});
  table.add("Collisions where A accepts",
            {share(certificate["collisions"], certificate["accepted"])});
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

void add_errors(Table& table, const Json& metrics) {
  table.add("Error against the ground truth", {"MAE", "rMAE", "normalised"});
  table.add("Value", {figure(metrics["value_mae"]), figure(metrics["value_rmae"]),
                      figure(metrics["value_nmae"])});
  for (const auto& [name, error] : metrics["control_mae"].items()) {
    table.add("Control " + name, {figure(error), figure(metrics["control_rmae"][name]),
                                  figure(metrics["control_nmae"][name])});
  }
}

/// From [N, nodes, x] and [N, nodes, u]. A start that was not solved has no rows.
std::string paths_csv(const GameInfo& info, const Tensor& states, const Tensor& controls) {
  std::string csv = fmt::format("start,t,{},{}\n", fmt::join(info.state_names, ","),
                                fmt::join(info.control_names, ","));
  const Tensor table = at::cat({states, controls}, 2).flatten(0, 1);
  const Rows<const double> rows = rows_of<const double>(table);
  const int64_t nodes = states.size(1);
  for (int64_t start = 0; start < states.size(0); ++start) {
    if (std::isnan(*rows[start * nodes])) continue;
    for (int64_t node = 0; node < nodes; ++node) {
      const double time = info.horizon * static_cast<double>(node) / static_cast<double>(nodes - 1);
      fmt::format_to(std::back_inserter(csv), "{},{:.9g},{:.9g}\n", start, time,
                     fmt::join(std::span(rows[start * nodes + node], table.size(1)), ","));
    }
  }
  return csv;
}

}  // namespace

std::string trajectories_csv(const GameInfo& info, const Trajectories& played) {
  const Tensor held_to_the_end = at::cat({played.controls, played.controls.slice(0, -1)});
  return paths_csv(info, played.states.transpose(0, 1), held_to_the_end.transpose(0, 1));
}

std::string trajectories_csv(const GameInfo& info, const GroundTruth& truth) {
  return paths_csv(info, truth.states, truth.controls);
}

std::string solutions_csv(const GroundTruth& truth) {
  std::string csv = "start,status,value_1,value_2,min_gap,seconds\n";
  for (int64_t start = 0; start < truth.starts.size(0); ++start) {
    const auto status = static_cast<BvpStatus>(truth.statuses[start].item<int>());
    const Tensor values = truth.costs_to_go[start][0];
    const std::string results =
        status != BvpStatus::converged
            ? ",,"
            : fmt::format("{:.9g},{:.9g},{:.9g}", values[0].item<double>(),
                          values[1].item<double>(), truth.least_gaps[start].item<double>());
    csv += fmt::format("{},{},{},{:.6f}\n", start, name_of(status), results,
                       truth.seconds[start].item<double>());
  }
  return csv;
}

std::string results_table(const Json& metrics) {
  Table table;
  table.text =
      fmt::format("{}, {} ({}), seed {}, on {}\n\n", metrics["game"].get<std::string>(),
                  metrics["method"].get<std::string>(), metrics["profile"].get<std::string>(),
                  metrics["seed"].dump(), metrics["device"].get<std::string>());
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
  if (!metrics["value_mae"].is_null()) {
    add_errors(table, metrics);
    table.text += "\n";
  }
  const Json& safety = metrics["safety"];
  table.add("A at t = 0", {fmt::format("MAE {}, right sign {:.1f}%", figure(safety["mae"]),
                                       100 * safety["right_sign"].get<double>())});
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
                           share(refinement->at("accepted_cycles"), refinement->at("cycles")),
                           figure(refinement->at("bellman_residual_before")),
                           figure(refinement->at("bellman_residual_after")))});
  }
  if (!metrics["train_seconds"].is_null())
    table.add("Training", {fmt::format("{:.1f} s", metrics["train_seconds"].get<double>())});
  return table.text;
}

}  // namespace emp
