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
    std::string line = fmt::format("  {:<34}{:<16}", label, fmt::join(cells, ""));
    line.erase(line.find_last_not_of(' ') + 1);
    text += line + "\n";
  }

  std::string text;
};

void add_controllers(Table& table, const Json& controllers) {
  std::vector<std::string> names;
  for (const auto& [name, score] : controllers.items()) names.push_back(name);
  table.add("Controller", names);
  const auto add_row = [&](std::string_view label, const auto& cell) {
    std::vector<std::string> cells;
    for (const Json& score : controllers) cells.push_back(cell(score));
    table.add(label, cells);
  };
  const auto collisions = [](const Json& score) {
    return share(score["collisions"], score["starts"]);
  };
  add_row("Collisions", collisions);
  if (const Json& first = controllers.front();
      first["starts"] != first["with_none_set_aside"]["starts"]) {
    add_row("  with no start set aside",
            [&](const Json& score) { return collisions(score["with_none_set_aside"]); });
  } else if (first.contains("avoidable_collisions")) {
    add_row("  where the ground truth has none",
            [](const Json& score) { return score["avoidable_collisions"].dump(); });
  }
  add_row("Cost ratio", [](const Json& score) { return figure(score["cost_ratio"]); });
  add_row("Mean summed cost", [](const Json& score) { return figure(score["mean_cost"]); });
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
  add_controllers(table, metrics["controllers"]);
  table.text += "\n";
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
