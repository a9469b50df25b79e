#include "report/comparison.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/text.hpp"
#include "emp/core/errors.hpp"

namespace emp {
namespace {

/// Facts whose values explain themselves, and which name the groups whenever they differ.
constexpr std::array leading_keys{"game", "method", "profile", "opponent"};

template <class Items, class Item>
bool has_item(const Items& items, const Item& item) {
  return std::find(items.begin(), items.end(), item) != items.end();
}

/// Causes stand before what follows from them: a game's radius changes its scales and its starts.
int naming_rank(const std::string& key) {
  if (key == Comparison::starts_key || key == Comparison::repeat_key ||
      key == "changed_since_training")
    return 3;
  if (!key.starts_with("game.")) return key == "evaluation.noise" ? 0 : 2;
  return std::ranges::count(key, '.') == 1 ? 0 : 1;
}

}  // namespace

Comparison::Comparison(const std::vector<std::filesystem::path>& folders,
                       const std::vector<std::string>& by)
    : runs(folders.begin(), folders.end()) {
  name_starts();
  number_repeats();
  choose_keys(by);
  groups = split(naming_keys);
  for (Group& group : groups) group.label = label_of(runs[group.members[0]]);
}

std::vector<std::string> Comparison::figure_names() const {
  std::vector<std::string> names;
  for (const ComparedRun& run : runs) {
    for (const auto& [name, value] : run.figures) {
      if (!has_item(names, name)) names.push_back(name);
    }
  }
  return names;
}

const Comparison::Group& Comparison::group_of(std::size_t run) const {
  return *std::ranges::find_if(groups,
                               [&](const Group& group) { return has_item(group.members, run); });
}

std::vector<Comparison::Group> Comparison::split(const std::vector<std::string>& keys) const {
  std::map<std::vector<std::optional<std::string>>, std::size_t> places;
  std::vector<Group> parts;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    std::vector<std::optional<std::string>> values;
    values.reserve(keys.size());
    for (const std::string& key : keys) values.push_back(runs[i].fact(key));
    const auto [place, is_new] = places.try_emplace(std::move(values), parts.size());
    if (is_new) parts.emplace_back();
    parts[place->second].members.push_back(i);
  }
  return parts;
}

std::vector<std::string> Comparison::differing_keys() const {
  std::set<std::string> all;
  for (const ComparedRun& run : runs) {
    for (const auto& [key, value] : run.facts) all.insert(key);
  }
  std::vector<std::string> keys;
  for (const std::string& key : all) {
    // How often a run was saved changes none of its results.
    if (key != "seed" && key != "checkpoint_seconds" && split({key}).size() > 1)
      keys.push_back(key);
  }
  return keys;
}

void Comparison::name_starts() {
  std::map<double, std::vector<std::size_t>> sets;  // The hashes that were seen, for each count.
  for (ComparedRun& run : runs) {
    double count = run.figure("controllers.network.starts");
    if (std::isnan(count)) count = run.figure("starts");
    if (std::isnan(count)) continue;
    run.facts[starts_key] = fmt::format("{}", count);
    if (run.starts == 0) continue;
    std::vector<std::size_t>& seen = sets[count];
    if (!has_item(seen, run.starts)) seen.push_back(run.starts);
    if (const auto number = std::ranges::find(seen, run.starts) - seen.begin(); number > 0)
      run.facts[starts_key] += fmt::format(" (set {})", number + 1);
  }
}

/// Two runs of one seed are no independent samples, so they never share a group.
void Comparison::number_repeats() {
  std::vector<std::string> keys = differing_keys();
  keys.emplace_back("seed");
  for (const Group& same : split(keys)) {
    for (int number = 1; const std::size_t i : same.members)
      runs[i].facts[repeat_key] = std::to_string(number++);
  }
}

void Comparison::choose_keys(const std::vector<std::string>& by) {
  other_keys = differing_keys();
  for (const char* key : leading_keys) {
    if (has_item(other_keys, key) && !has_item(by, key)) naming_keys.emplace_back(key);
  }
  for (const std::string& asked : by) {
    const std::string key = asked == "game.name" ? "game" : asked;
    if (std::ranges::none_of(runs,
                             [&](const ComparedRun& run) { return run.facts.contains(key); })) {
      std::vector<std::string> known;
      for (const auto& [name, value] : runs[0].facts) known.push_back(name);
      throw InputError(fmt::format("--by: no run has the setting '{}'. Did you mean '{}'?", key,
                                   nearest_name(key, known)));
    }
    if (!has_item(naming_keys, key)) naming_keys.push_back(key);
  }

  std::ranges::stable_sort(other_keys, {}, naming_rank);
  for (const std::string& key : other_keys) {
    const std::size_t before = split(naming_keys).size();
    naming_keys.push_back(key);
    if (split(naming_keys).size() == before) naming_keys.pop_back();
  }
  if (naming_keys.empty()) naming_keys.emplace_back("method");
  std::erase_if(other_keys, [&](const std::string& key) { return has_item(naming_keys, key); });
}

std::string Comparison::label_of(const ComparedRun& run) const {
  if (naming_keys.size() == 1) return run.fact(naming_keys[0]).value_or("not set");
  std::vector<std::string> parts;
  for (const std::string& key : naming_keys) {
    const std::optional<std::string> value = run.fact(key);
    if (!value) continue;
    const std::string word = key.substr(key.rfind('.') + 1);
    const bool is_shared = std::ranges::count_if(naming_keys, [&](const std::string& other) {
                             return other.substr(other.rfind('.') + 1) == word;
                           }) > 1;
    parts.push_back(has_item(leading_keys, key)
                        ? *value
                        : fmt::format("{} {}", is_shared ? key : word, *value));
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

}  // namespace emp
