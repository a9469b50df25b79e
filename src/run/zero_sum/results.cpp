#include "run/zero_sum/results.hpp"

#include <algorithm>

#include "emp/run/tables.hpp"
#include "run/text_table.hpp"

namespace emp::zero_sum {
namespace {

void add_feedback(TextTable& table, const Json& feedback) {
  table.text += "\n";
  table.add(fmt::format("Feedback, from {} fresh starts", feedback["starts"].dump()),
            {"mean", "95th centile", "largest"});
  if (!feedback.contains("losses")) return;
  for (const auto& [name, losses] : feedback["losses"].items()) {
    std::string label = "Payoff lost: " + name;
    std::ranges::replace(label, '_', ' ');
    table.add(label, {figure(losses["mean"]), figure(losses["p95"]), figure(losses["max"])});
  }
  for (const auto& [name, error] : feedback["control_mae"].items())
    table.add("Error of " + name, {figure(error)});
}

}  // namespace

std::string results_table(const Json& metrics) {
  TextTable table(metrics);
  const bool is_one = metrics["starts"] == 1;
  if (is_one) {
    table.add("Status", {metrics["status"].get<std::string>()});
    table.add("Final time", {figure(metrics["final_time"], 10)});
    table.add("Payoff", {figure(metrics["payoff"], 10)});
  } else {
    for (const auto& [status, number] : metrics["statuses"].items())
      table.add("Starts: " + status, {out_of(number, metrics["starts"])});
  }
  if (metrics["compared"] != 0) {
    table.add(is_one ? "Error against the BVP"
                     : fmt::format("Largest error, on {} starts", metrics["compared"].dump()),
              {"final time", "payoff", "path"});
    table.add("", {figure(metrics["final_time_error"]), figure(metrics["payoff_error"]),
                   figure(metrics["path_error"])});
  }
  for (const auto& [name, value] : metrics["diagnostics"].items()) table.add(name, {figure(value)});
  if (metrics.contains("feedback")) add_feedback(table, metrics["feedback"]);
  table.add("Training", {figure(metrics["train_seconds"], 3) + " s"});
  return table.text;
}

void write_solutions(const std::filesystem::path& file, const GameInfo& info,
                     const std::vector<Json>& scores) {
  std::vector<std::string> columns{"status",           "final_time",   "payoff",
                                   "final_time_error", "payoff_error", "path_error"};
  columns.insert(columns.end(), info.diagnostic_names.begin(), info.diagnostic_names.end());
  columns.insert(columns.end(), {"residual", "attempts", "seconds", "reason"});
  std::string csv = "start";
  for (const std::string& column : columns) csv += "," + csv_text(column);
  for (int start = 0; const Json& score : scores) {
    csv += fmt::format("\n{}", start++);
    for (const std::string& column : columns) {
      const Json cell = score.value(column, Json(""));
      const std::string number = cell.dump();  // With every digit, since errors reach 1e-12.
      csv += "," + (cell.is_string() ? csv_text(cell.get<std::string>())
                                     : number.substr(0, number.find("null")));
    }
  }
  write_file(file, csv + "\n");
}

}  // namespace emp::zero_sum
