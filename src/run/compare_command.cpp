// emp_report: one page and one CSV file that compare runs.

#include <regex>

#include "emp/core/errors.hpp"
#include "emp/core/text.hpp"
#include "emp/run/tables.hpp"
#include "report/figures.hpp"
#include "run/command_support.hpp"
#include "run/text_table.hpp"

namespace emp {
namespace {

namespace fs = std::filesystem;

struct Run {
  fs::path folder;
  Config config;
  Json metrics;
  Figures figures;  ///< Every number in the metrics, by its dotted name.

  explicit Run(const fs::path& path)
      : folder(path),
        config(Config::read(path / "config.yaml")),
        metrics(read_json(path / "metrics.json")) {
    const Json flat = metrics.flatten();
    for (const auto& [pointer, value] : flat.items()) {
      std::string name = pointer.substr(1);
      std::ranges::replace(name, '/', '.');
      if (value.is_number()) figures.emplace_back(name, value.get<double>());
    }
  }

  /// A text of the metrics, such as `method` or `opponent`, or else a setting.
  std::optional<std::string> setting(const std::string& key) const {
    if (metrics.contains(key) && metrics[key].is_string()) return metrics[key].get<std::string>();
    const Entry* entry = config.find(key);
    if (entry == nullptr) return std::nullopt;
    return fmt::format("{}", fmt::join(entry->items, " to "));
  }

  double figure(const std::string& name) const {
    const auto found = std::ranges::find(figures, name, &Figures::value_type::first);
    return found == figures.end() ? NAN : found->second;
  }
};

/// The keys that were asked for, after those of game, method, profile and opponent that differ.
std::vector<std::string> grouping_keys(const std::vector<Run>& runs,
                                       const std::vector<std::string>& by) {
  std::vector<std::string> keys;
  for (const std::string key : {"game", "method", "profile", "opponent"}) {
    const bool differs = std::ranges::any_of(
        runs, [&](const Run& run) { return run.setting(key) != runs[0].setting(key); });
    if (differs && std::ranges::count(by, key) == 0) keys.push_back(key);
  }
  for (const std::string& key : by) {
    if (std::ranges::none_of(runs, [&](const Run& run) { return run.setting(key).has_value(); })) {
      std::vector<std::string> known;
      for (const auto& [name, entry] : runs[0].config.entries()) known.push_back(name);
      throw InputError(fmt::format("--by: no run has the setting '{}'. Did you mean '{}'?", key,
                                   nearest_name(key, known)));
    }
    keys.push_back(key);
  }
  return keys.empty() ? std::vector<std::string>{"method"} : keys;
}

std::vector<std::string> figure_names(const std::vector<Run>& runs) {
  std::vector<std::string> names;
  for (const Run& run : runs) {
    for (const auto& [name, value] : run.figures) {
      if (std::ranges::count(names, name) == 0) names.push_back(name);
    }
  }
  return names;
}

bool is_headline(const std::string& name) {
  static const std::regex headlines(
      R"(train_seconds|value_mae|control_mae\..*|controllers\.\w+\.(collisions|cost_ratio)|)"
      R"(payoff|\w+_error|diagnostics\..*|converged|collisions|mean_cost|seconds_a_start)");
  return name.size() < 200 && std::regex_match(name, headlines);
}

std::string to_csv(const std::vector<Run>& runs, const std::vector<std::string>& keys) {
  std::vector<std::string> names = figure_names(runs);
  std::erase_if(names, [&](const std::string& name) { return std::ranges::count(keys, name) > 0; });
  std::string csv = "run";
  for (const std::string& column : keys) csv += "," + csv_text(column);
  for (const std::string& column : names) csv += "," + csv_text(column);
  for (const Run& run : runs) {
    csv += "\n" + csv_text(run.folder.string());
    for (const std::string& key : keys) csv += "," + csv_text(run.setting(key).value_or(""));
    for (const std::string& name : names) csv += "," + csv_number(run.figure(name));
  }
  return csv + "\n";
}

/// The runs that agree in every key, in the order in which they were given.
using Groups = std::vector<std::pair<std::string, std::vector<const Run*>>>;

Groups group(const std::vector<Run>& runs, const std::vector<std::string>& keys) {
  Groups groups;
  for (const Run& run : runs) {
    std::vector<std::string> values;
    values.reserve(keys.size());
    for (const std::string& key : keys) values.push_back(run.setting(key).value_or("-"));
    const std::string label = fmt::format("{}", fmt::join(values, ", "));
    auto found = std::ranges::find(groups, label, &Groups::value_type::first);
    if (found == groups.end()) found = groups.insert(found, {label, {}});
    found->second.push_back(&run);
  }
  return groups;
}

/// The mean, with the standard deviation if there are several.
std::string mean_of(const std::vector<double>& values) {
  if (values.empty()) return "-";
  const Tensor numbers = to_tensor(values);
  const std::string mean = figure(numbers.mean().item<double>());
  return values.size() == 1 ? mean
                            : fmt::format("{} ± {}", mean, figure(numbers.std().item<double>(), 2));
}

}  // namespace

Reply compare_runs(const CommandOptions& options) {
  const std::vector<Run> runs(options.runs.begin(), options.runs.end());
  const std::vector<std::string> keys = grouping_keys(runs, options.by);
  const std::string by = fmt::format("{}", fmt::join(keys, ", "));
  const Groups groups = group(runs, keys);

  std::vector<std::vector<std::string>> table{{by}, {"runs"}};
  for (const auto& [label, members] : groups) {
    table[0].push_back(label);
    table[1].push_back(std::to_string(members.size()));
  }
  std::vector<Json> figures;
  for (const std::string& name : figure_names(runs)) {
    if (!is_headline(name)) continue;
    table.push_back({name});
    Json& plot = figures.emplace_back(empty_figure(name, by, ""));
    plot["layout"]["showlegend"] = false;
    plot["layout"]["xaxis"]["type"] = "category";
    for (const auto& [label, members] : groups) {
      std::vector<double> values;
      for (const Run* run : members) {
        if (!std::isnan(run->figure(name))) values.push_back(run->figure(name));
      }
      table.back().push_back(mean_of(values));
      plot["data"].push_back(
          {{"type", "box"}, {"name", label}, {"y", values}, {"boxpoints", "all"}, {"pointpos", 0}});
    }
  }

  const fs::path folder =
      claim_output_folder(options.out, "runs/comparison", to_csv(runs, keys), "comparison.csv");
  Page page(fmt::format("{} runs by {}", runs.size(), by));
  page.add_heading("Mean and standard deviation");
  page.add_table(table);
  for (Json& plot : figures) page.add_figure(std::move(plot));
  page.write(folder / "report.html");

  std::string text;
  for (const auto& row : table)
    text += fmt::format("{:<36} {:<22}\n", row[0], fmt::join(row.begin() + 1, row.end(), " "));
  return {fmt::format("{}\nResults are in {}\n", text, folder.string())};
}

}  // namespace emp
