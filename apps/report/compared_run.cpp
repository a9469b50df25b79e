#include "report/compared_run.hpp"

#include <algorithm>
#include <cmath>
#include <fstream>
#include <ranges>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/files.hpp"
#include "emp/config/config.hpp"
#include "emp/core/errors.hpp"

namespace emp {
namespace {

void append_word(std::string& text, const std::string& word) {
  text += (text.empty() ? "" : " ") + word;
}

/// The states at t = 0 in `trajectories.csv`. No setting says whether they came from a file.
std::string played_starts(const std::filesystem::path& folder, std::size_t num_controls) {
  std::ifstream file(folder / "trajectories.csv");
  std::string starts;
  for (std::string line; std::getline(file, line);) {
    const std::size_t time = line.find(',');
    if (time == std::string::npos || line.compare(time, 3, ",0,") != 0) continue;
    for (std::size_t i = 0; i < num_controls; ++i) line.erase(std::max(line.rfind(','), time));
    starts += line.substr(time);
  }
  return starts;
}

}  // namespace

ComparedRun::ComparedRun(const std::filesystem::path& path) : folder(path) {
  if (!std::filesystem::exists(path / "metrics.json"))
    throw InputError(path.string() + " holds no finished run: it has no metrics.json");
  const Config config = Config::read(path / "config.yaml");
  for (const auto& [key, entry] : config.entries()) {
    const std::string items = fmt::format("{}", fmt::join(entry.items, ", "));
    facts[key] = entry.is_list ? "[" + items + "]" : items;
  }
  const Json metrics = read_json(path / "metrics.json");
  for (const char* key : {"game", "method", "profile", "opponent", "device"}) {
    if (const auto found = metrics.find(key); found != metrics.end() && found->is_string())
      facts[key] = found->get<std::string>();
  }
  facts.erase("game.name");
  // A solver draws nothing at random, though its config has a seed.
  if (!metrics.contains("seed")) facts.erase("seed");

  const Json flat = metrics.flatten();
  for (const auto& [pointer, value] : flat.items()) {
    std::string name = pointer.substr(1);
    std::ranges::replace(name, '/', '.');
    if (value.is_number()) figures.emplace_back(name, value.get<double>());
    if (!value.is_string()) continue;
    if (name.starts_with("changed_since_training."))
      append_word(facts["changed_since_training"], value.get<std::string>());
    if (name == "verdict.status") status = value.get<std::string>();
    if (name.starts_with("verdict.reasons.")) append_word(reasons, value.get<std::string>());
  }

  if (metrics.contains("controllers")) {
    const auto controls = std::ranges::count_if(
        std::views::keys(facts),
        [](const std::string& key) { return key.starts_with("game.controls."); });
    starts = std::hash<std::string>()(played_starts(path, controls));
  } else if (fact("sample") == "0" && std::filesystem::exists(path / "starts.csv")) {
    starts =
        std::hash<std::string>()(read_file(path / "starts.csv", 256));  // The seed draws a sample.
  }
}

std::optional<std::string> ComparedRun::fact(const std::string& key) const {
  const auto found = facts.find(key);
  return found == facts.end() ? std::nullopt : std::optional(found->second);
}

double ComparedRun::figure(const std::string& name) const {
  const auto found = std::ranges::find(figures, name, &NamedNumbers::value_type::first);
  return found == figures.end() ? NAN : found->second;
}

}  // namespace emp
