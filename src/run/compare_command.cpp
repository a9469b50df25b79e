// emp_report: one page and one CSV file that compare runs.

#include <fmt/format.h>

#include "emp/run/tables.hpp"
#include "report/comparison.hpp"
#include "run/command_support.hpp"

namespace emp {
namespace {

/// A line for each run, with all that differs and every figure.
std::string comparison_csv(const Comparison& comparison) {
  const auto is_key = [&](const std::string& name) {
    return std::ranges::count(comparison.naming_keys, name) +
               std::ranges::count(comparison.other_keys, name) >
           0;
  };
  std::vector<std::string> names = comparison.figure_names();
  std::erase_if(names, is_key);

  std::string csv = "run";
  for (const auto& columns : {comparison.naming_keys, names, comparison.other_keys}) {
    for (const std::string& column : columns) csv += "," + csv_text(column);
  }
  csv += ",verdict";
  for (const ComparedRun& run : comparison.runs) {
    const auto add_facts = [&](const std::vector<std::string>& keys) {
      for (const std::string& key : keys) csv += "," + csv_text(run.fact(key).value_or(""));
    };
    csv += "\n" + csv_text(run.folder.string());
    add_facts(comparison.naming_keys);
    for (const std::string& name : names) csv += "," + csv_number(run.figure(name));
    add_facts(comparison.other_keys);
    csv += "," + csv_text(run.status);
  }
  return csv + "\n";
}

}  // namespace

CommandResult compare_runs(const CommandOptions& options) {
  const Comparison comparison(options.runs, options.by);
  const Summary summary = summarise(comparison);
  const std::filesystem::path folder = claim_output_folder(
      options.out, "runs/comparison", comparison_csv(comparison), "comparison.csv");
  report_comparison(summary, comparison).write(folder / "report.html");
  // The comparison has worked, whatever its runs' verdicts are.
  return {fmt::format("{}\nResults are in {}\n", summary.text(), folder.string())};
}

}  // namespace emp
