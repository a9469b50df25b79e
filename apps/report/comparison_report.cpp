// What a comparison shows.

#include <regex>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "report/comparison.hpp"
#include "report/figures.hpp"

namespace emp {
namespace {

/// More differences than this stand only in the page's last table.
constexpr std::size_t max_listed_keys = 12;

/// A figure that a comparison shows. In the table of them below, `name` is a pattern, and `$1` is
/// what it matched.
struct Headline {
  std::string name;
  std::string label;
  std::string meaning;
  std::string total;  ///< For a count, the figure that it is out of.
};

std::vector<Headline> headlines_of(const Comparison& comparison) {
  static const std::vector<Headline> patterns{
      {R"(controllers\.(network)\.collisions)", "Collisions, network alone",
       "Plays that break a constraint when the network acts by itself.", "controllers.$1.starts"},
      {R"(controllers\.(lookahead)\.collisions)", "Collisions, look-ahead",
       "The same, when the network's play is checked ahead and corrected. That can hide a bad "
       "network.",
       "controllers.$1.starts"},
      {R"(controllers\.network\.cost_ratio)", "Cost ratio, network alone",
       "The cost of the safe plays over that of a solver's equilibria. It should be near 1."},
      {R"(controllers\.lookahead\.cost_ratio)", "Cost ratio, look-ahead",
       "The same for the look-ahead."},
      {"value_mae", "Error of the value",
       "The mean absolute error of the predicted cost, along a solver's equilibria."},
      {R"(control_mae\.(.*))", "Error of control $1",
       "The mean absolute error of this control, along a solver's equilibria."},
      {R"(reach\.false_safe)", "Collisions from starts called safe",
       "Starts that the safety value calls safe, and from which the safest controls collide.",
       "reach.predicted_safe"},
      {R"(reach\.value_mae)", "Error of the safety value",
       "The mean absolute error against the least gap of the worst play."},
      {R"(reach\.grid\.mse)", "Squared error against the grid",
       "The safety value's mean squared error against the level-set solver."},
      {R"(statuses\.converged)", "Starts solved", "Starts from which a solution was found.",
       "starts"},
      {"collisions", "Solutions that collide", "Solutions that break a constraint.", "starts"},
      {"mean_cost", "Mean cost", "Over the solved starts, and summed over the players."},
      {"payoff", "Payoff", "The outcome of the zero-sum game from the first start."},
      {"payoff_error", "Error of the payoff", "The largest over the starts, against a solver."},
      {"final_time_error", "Error of the final time",
       "The largest over the starts, against a solver."},
      {"path_error", "Error of the path", "The largest over the starts, against a solver."},
      {R"(diagnostics\.(.*))", "The game's $1", "A measure that the game defines, as a mean."},
      {"seconds_a_start", "Seconds a start", "The mean time to solve one start."},
      {"train_seconds", "Seconds of training", "It depends on the machine and the threads."}};
  const std::vector<std::string> names = comparison.figure_names();
  std::vector<Headline> found;
  for (const Headline& pattern : patterns) {
    const std::regex expression(pattern.name);
    for (const std::string& name : names) {
      std::smatch match;
      // The matcher recurses on each character.
      if (name.size() > 200 || !std::regex_match(name, match, expression)) continue;
      found.push_back(
          {name, match.format(pattern.label), pattern.meaning, match.format(pattern.total)});
    }
  }
  return found;
}

/// The figure in those of a group's runs that have it.
struct Sample {
  Sample(const Comparison& comparison, const Comparison::Group& group, const Headline& headline) {
    for (const std::size_t i : group.members) {
      const ComparedRun& run = comparison.runs[i];
      double value = run.figure(headline.name);
      // A status that no start has is not written.
      if (std::isnan(value) && headline.name.starts_with("statuses.") &&
          !std::isnan(run.figure("starts")))
        value = 0;
      if (std::isnan(value)) continue;
      values.push_back(value);
      folders.push_back(run.folder.string());
      total = run.figure(headline.total);
    }
  }

  /// The mean, with the standard deviation if there are several.
  std::string text(std::size_t runs) const {
    if (values.empty()) return "-";
    const Tensor numbers = to_tensor(values);
    std::string cell = figure(numbers.mean().item<double>(), std::isnan(total) ? 4 : 6);
    if (values.size() > 1) {
      cell = fmt::format("{} ± {}", figure(numbers.mean().item<double>()),
                         figure(numbers.std().item<double>(), 2));
    }
    if (!std::isnan(total)) cell += fmt::format(" of {}", total);
    return values.size() < runs ? fmt::format("{} ({} of {} seeds)", cell, values.size(), runs)
                                : cell;
  }

  std::vector<double> values;
  std::vector<std::string> folders;
  double total = NAN;
};

Verdict verdict_of_runs(const std::vector<ComparedRun>& runs) {
  Verdict verdict;
  const auto add = [&](std::string_view recorded, Verdict::Status status, const char* finding,
                       const char* advice) {
    const auto count = std::ranges::count(runs, recorded, &ComparedRun::status);
    if (count > 0)
      verdict.add(status, fmt::format("{} of {} runs {}.", count, runs.size(), finding), advice);
  };
  const char* advice = "The table of runs names them, and each one's own report says what to try.";
  add("failed", Verdict::Status::failed, "failed", advice);
  add("doubtful", Verdict::Status::doubtful, "are doubtful", advice);
  add("", Verdict::Status::doubtful, "have no verdict, because an earlier version wrote them",
      "Evaluate or solve them again to get one.");
  return verdict;
}

Summary::Table table_by_group(const std::string& title, const Comparison& comparison) {
  Summary::Table table{.title = title};
  for (const Comparison::Group& group : comparison.groups) table.columns.push_back(group.label);
  return table;
}

Summary::Table differences_table(const std::string& title, const Comparison& comparison,
                                 const std::vector<std::string>& keys) {
  static const std::map<std::string, std::string> meanings{
      {Comparison::starts_key, "How many starts were scored. Another set has other starts."},
      {Comparison::repeat_key, "Runs with the same settings and the same seed are kept apart."},
      {"changed_since_training",
       "Settings in which the game differs from the one that was trained on."},
      {"evaluation.noise", "The deviation of a disturbance in every state's rate."},
      {"opponent", "Who plays against the trained controller."}};
  Summary::Table table = table_by_group(title, comparison);
  for (const std::string& key : keys) {
    table.rows.push_back({.label = key, .meaning = meanings.contains(key) ? meanings.at(key) : ""});
    for (const Comparison::Group& group : comparison.groups)
      table.rows.back().cells.push_back(comparison.runs[group.members[0]].fact(key).value_or("-"));
  }
  return table;
}

Summary::Table figures_table(const Comparison& comparison) {
  Summary::Table table = table_by_group("Figures", comparison);
  table.rows.push_back({.label = "Seeds", .meaning = "The number of runs in the column."});
  for (const Comparison::Group& group : comparison.groups)
    table.rows.back().cells.push_back(std::to_string(group.members.size()));
  for (const Headline& headline : headlines_of(comparison)) {
    table.rows.push_back({.label = headline.label, .meaning = headline.meaning});
    for (const Comparison::Group& group : comparison.groups)
      table.rows.back().cells.push_back(
          Sample(comparison, group, headline).text(group.members.size()));
  }
  return table;
}

Summary::Table runs_table(const Comparison& comparison) {
  Summary::Table table{.title = "Runs", .columns = {"column", "seed", "verdict"}};
  for (std::size_t i = 0; i < comparison.runs.size(); ++i) {
    const ComparedRun& run = comparison.runs[i];
    table.rows.push_back({run.folder.string(),
                          {comparison.group_of(i).label, run.fact("seed").value_or("-"),
                           run.status.empty() ? "none" : run.status},
                          run.reasons});
  }
  return table;
}

/// A dot for each run. Counts become shares, since their totals may differ.
Json dots_figure(const Comparison& comparison, const Headline& headline) {
  const bool is_count = !headline.total.empty();
  Json plot = empty_figure(headline.label, is_count ? "% of the starts" : headline.label,
                           fmt::format("{}", fmt::join(comparison.naming_keys, ", ")));
  plot["layout"]["showlegend"] = false;
  plot["layout"]["yaxis"].update({{"type", "category"}, {"autorange", "reversed"}});
  if (is_count) plot["layout"]["xaxis"]["rangemode"] = "nonnegative";
  for (std::size_t index = 0; const Comparison::Group& group : comparison.groups) {
    Sample sample(comparison, group, headline);
    for (double& value : sample.values) value *= is_count ? 100 / sample.total : 1;
    plot["data"].push_back(
        {{"x", sample.values},
         {"y", std::vector(sample.values.size(), group.label)},
         {"text", sample.folders},
         {"name", ""},
         {"mode", "markers"},
         {"cliponaxis", false},
         {"marker", {{"size", 11}, {"opacity", 0.7}, {"color", line_style(index++)["color"]}}}});
  }
  return plot;
}

}  // namespace

Summary summarise(const Comparison& comparison) {
  Summary summary{
      .title = fmt::format("{} runs by {}", comparison.runs.size(),
                           fmt::join(comparison.naming_keys, ", ")),
      .verdict = verdict_of_runs(comparison.runs),
      .notes = {"A column pools runs that differ only in their seed, as the mean ± the standard "
                "deviation."}};
  std::vector<std::string> keys = comparison.naming_keys;
  if (const std::size_t others = comparison.other_keys.size(); others <= max_listed_keys) {
    keys.insert(keys.end(), comparison.other_keys.begin(), comparison.other_keys.end());
  } else {
    // Methods differ in many settings, but these two decide whether their scores can be compared.
    std::ranges::copy_if(comparison.other_keys, std::back_inserter(keys),
                         [](const std::string& key) {
                           return key == Comparison::starts_key || key == "evaluation.noise";
                         });
    summary.notes.push_back(
        fmt::format("{} other settings differ. The report ends with them all.", others));
  }
  if (comparison.groups.size() > 1)
    summary.tables.push_back(differences_table("What differs", comparison, keys));
  summary.tables.push_back(figures_table(comparison));
  summary.tables.push_back(runs_table(comparison));
  return summary;
}

Page report_comparison(const Summary& summary, const Comparison& comparison) {
  Page page(summary);
  page.add_heading("Each run as a dot");
  for (const Headline& headline : headlines_of(comparison)) {
    page.add_figure(dots_figure(comparison, headline),
                    fmt::format("{} In comparison.csv it is {}.", headline.meaning, headline.name));
  }
  if (comparison.other_keys.size() > max_listed_keys) {
    page.add_heading("Other differences");
    page.add_table(differences_table("Setting", comparison, comparison.other_keys));
  }
  return page;
}

}  // namespace emp
