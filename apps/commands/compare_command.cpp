// emp_report: one page and one CSV file that compare runs.

#include <fmt/format.h>

#include "commands/command_support.hpp"
#include "commands/tables.hpp"
#include "report/comparison.hpp"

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

  std::vector<std::string> header{"run"};
  for (const auto& columns : {comparison.naming_keys, names, comparison.other_keys, {"verdict"}})
    header.insert(header.end(), columns.begin(), columns.end());
  return to_csv(header, std::ssize(comparison.runs), [&](int64_t row) {
    const ComparedRun& run = comparison.runs[row];
    std::vector cells{csv_text(run.folder.string())};
    for (const std::string& name : std::span(header).subspan(1, header.size() - 2))
      cells.push_back(is_key(name) ? csv_text(run.fact(name).value_or(""))
                                   : csv_number(run.figure(name)));
    cells.push_back(csv_text(run.status));
    return cells;
  });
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
