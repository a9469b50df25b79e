#include "emp/config/binder.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <yaml-cpp/yaml.h>

#include "core/text.hpp"
#include "emp/config/config.hpp"
#include "emp/core/errors.hpp"

namespace emp {
namespace {

std::string describe(const Range& range) {
  if (std::isinf(range.highest)) {
    return fmt::format("{} {}", range.excludes_lowest ? "above" : "at least", range.lowest);
  }
  return fmt::format("{} {} and at most {}", range.excludes_lowest ? "above" : "at least",
                     range.lowest, range.highest);
}

[[noreturn]] void refuse_unknown(const std::string& key, const Entry& entry,
                                 const std::string& nearest) {
  if (const std::string last = key.substr(key.rfind('.') + 1);
      parse_number(last) && entry.items.empty()) {
    throw InputError(fmt::format(
        "{}: '{}' stands alone. Inside braces a comma ends a value, so write decimals with a point",
        entry.origin, last));
  }
  throw InputError(
      fmt::format("{}: unknown key '{}'. Did you mean '{}'?", entry.origin, key, nearest));
}

/// Sets `root[a][b]...` for the key `a.b...`.
void insert(YAML::Node root, std::string_view key, const YAML::Node& value) {
  const std::size_t dot = key.find('.');
  if (dot == std::string_view::npos) {
    root[std::string(key)] = value;
  } else {
    insert(root[std::string(key.substr(0, dot))], key.substr(dot + 1), value);
  }
}

}  // namespace

struct Binder::State {
  Config config;
  std::vector<std::string> known;
  std::vector<std::string> missing;
  std::map<std::string, std::string> aliases;
  std::map<std::string, std::string> reservations;
  std::map<std::string, std::string> helps;
  std::vector<std::pair<std::string, YAML::Node>> resolved;

  const Entry* find(const std::string& key) const {
    const Entry* own = config.find(key);
    const auto alias = aliases.find(key);
    const Entry* shared = alias == aliases.end() ? nullptr : config.find(alias->second);
    if (own == nullptr || shared == nullptr) return own != nullptr ? own : shared;
    return shared->layer > own->layer ? shared : own;
  }

  [[noreturn]] void refuse(const std::string& key, std::string_view why) const {
    const Entry* entry = find(key);
    throw InputError(
        fmt::format("{}: '{}' {}", entry != nullptr ? entry->origin : config.source(), key, why));
  }

  /// The one value typed for `key`, if it is set.
  std::optional<std::string> scalar(const std::string& key) const {
    const Entry* entry = find(key);
    if (entry == nullptr) return std::nullopt;
    if (entry->is_list) refuse(key, "takes one value, not a list");
    if (entry->items.empty()) refuse(key, "has no value");
    return entry->items[0];
  }

  double number(const std::string& key, const std::string& text, const Range& range) const {
    std::string digits = text;
    // A comma before three digits may as well mark thousands.
    if (const std::size_t comma = text.find(','); comma != std::string::npos) {
      if (text.size() - comma == 4 && !text.starts_with("0,"))
        refuse(key, fmt::format("is '{}', whose comma may mark decimals or thousands. Write it "
                                "with a point, or without the comma",
                                text));
      digits[comma] = '.';
    }
    const std::optional<double> value = parse_number(digits);
    if (!value)
      refuse(key, fmt::format("must be a finite number such as 0.5 or 1e4, not '{}'", text));
    if (*value < range.lowest || *value > range.highest ||
        (range.excludes_lowest && *value == range.lowest)) {
      refuse(key, fmt::format("must be {}, not {}", describe(range), text));
    }
    return *value;
  }

  void record(const std::string& key, const YAML::Node& value, std::string_view help) {
    helps[key] = help;
    known.push_back(key);
    resolved.emplace_back(key, value);
  }
};

Binder::Binder(const Config& config) : state_(std::make_shared<State>()) {
  state_->config = config;
}

const Config& Binder::config() const { return state_->config; }

Binder Binder::section(std::string_view name) const {
  Binder child = *this;
  child.prefix_ = fmt::format("{}{}.", prefix_, name);
  return child;
}

void Binder::operator()(std::string_view key, double& value, Range range,
                        std::string_view help) const {
  const std::string path = prefix_ + std::string(key);
  if (const auto text = state_->scalar(path)) value = state_->number(path, *text, range);
  state_->record(path, YAML::Node(fmt::to_string(value)), help);
}

void Binder::operator()(std::string_view key, int& value, Range range,
                        std::string_view help) const {
  range.lowest = std::max<double>(range.lowest, std::numeric_limits<int>::min());
  range.highest = std::min<double>(range.highest, std::numeric_limits<int>::max());
  double number = value;
  (*this)(key, number, range, help);
  if (number != std::trunc(number))
    refuse(key, fmt::format("must be a whole number, not {}", number));
  value = static_cast<int>(number);
}

void Binder::operator()(std::string_view key, bool& value, std::string_view help) const {
  const std::string path = prefix_ + std::string(key);
  if (const auto text = state_->scalar(path);
      text && !YAML::convert<bool>::decode(YAML::Node(*text), value)) {
    refuse(key, fmt::format("must be true or false, not '{}'", *text));
  }
  state_->record(path, YAML::Node(value), help);
}

void Binder::operator()(std::string_view key, std::span<double> values, Range range,
                        std::string_view help) const {
  const std::string path = prefix_ + std::string(key);
  if (const Entry* entry = state_->find(path)) {
    std::vector<std::string> items = entry->items;
    // One number is a fixed start. `15,20` is more likely a range without its brackets.
    const bool is_fixed_start = path.starts_with("game.starts.") && !entry->is_list &&
                                items.size() == 1 && !items[0].contains(',');
    if (is_fixed_start) items.assign(values.size(), entry->items[0]);
    if ((!entry->is_list && !is_fixed_start) || items.size() != values.size()) {
      refuse(key, fmt::format(
                      "must be a list of {} numbers in square brackets, with a point for decimals",
                      values.size()));
    }
    std::ranges::transform(items, values.begin(), [&](const std::string& text) {
      return state_->number(path, text, range);
    });
  }
  YAML::Node list(YAML::NodeType::Sequence);
  list.SetStyle(YAML::EmitterStyle::Flow);
  for (const double value : values) list.push_back(fmt::to_string(value));
  state_->record(path, list, help);
}

void Binder::operator()(std::string_view key, std::string& value,
                        const std::vector<std::string>& names, std::string_view help) const {
  const std::string path = prefix_ + std::string(key);
  if (const auto text = state_->scalar(path)) {
    const auto match = std::ranges::find(names, lowercase(*text), lowercase);
    if (match == names.end()) {
      refuse(key, fmt::format("cannot be '{}'. Did you mean '{}'? The choices are: {}", *text,
                              nearest_name(*text, names), fmt::join(names, ", ")));
    }
    value = *match;
  }
  state_->record(
      path, YAML::Node(value),
      help.empty() ? "" : fmt::format("{} It is one of `{}`.", help, fmt::join(names, "`, `")));
}

void Binder::columns(std::string_view first_key, std::span<double> first,
                     std::string_view second_key, std::span<double> second, bool must_increase,
                     int& size) const {
  const Entry* typed = state_->find(prefix_ + std::string(first_key));
  if (typed == nullptr && size == 0) refuse_missing(first_key);
  if (typed != nullptr) {
    if (!has(second_key)) refuse_missing(second_key);
    if (typed->items.size() < 2 || typed->items.size() > first.size())
      refuse(first_key,
             fmt::format("must be a list of 2 to {} numbers. The game's class sets that capacity",
                         first.size()));
    size = static_cast<int>(typed->items.size());
  }
  const std::span knots = first.first(size);
  (*this)(first_key, knots);
  (*this)(second_key, second.first(size));
  if (must_increase && std::ranges::adjacent_find(knots, std::greater_equal()) != knots.end())
    refuse(first_key, "must increase from each number to the next");
}

void Binder::keep(std::string_view key) const {
  const std::string path = prefix_ + std::string(key);
  const Entry* entry = state_->find(path);
  if (entry == nullptr) {
    state_->known.push_back(path);
  } else {
    state_->record(
        path, entry->items.size() == 1 ? YAML::Node(entry->items[0]) : YAML::Node(entry->items),
        {});
  }
}

void Binder::note(std::string_view key, double value) const {
  state_->record(prefix_ + std::string(key), YAML::Node(fmt::to_string(value)), {});
}

void Binder::forget(std::string_view key) const {
  const std::string path = prefix_ + std::string(key);
  state_->known.push_back(path);
  // Assigning one YAML node to another would change the first one's contents.
  decltype(state_->resolved) kept;
  std::ranges::copy_if(state_->resolved, std::back_inserter(kept),
                       [&](const auto& setting) { return setting.first != path; });
  state_->resolved = std::move(kept);
}

void Binder::alias(std::string_view key, std::string_view shared) const {
  state_->known.push_back(prefix_ + std::string(shared));
  state_->aliases[prefix_ + std::string(key)] = state_->known.back();
}

bool Binder::has(std::string_view key) const {
  return state_->find(prefix_ + std::string(key)) != nullptr;
}

bool Binder::is_bound(std::string_view key) const {
  return std::ranges::contains(state_->known, prefix_ + std::string(key));
}

void Binder::reserve(std::string_view name, std::string why) const {
  state_->reservations[prefix_ + std::string(name)] = std::move(why);
}

void Binder::require(std::string_view key) const {
  if (!has(key)) state_->missing.push_back(prefix_ + std::string(key));
}

void Binder::refuse(std::string_view key, std::string_view why) const {
  state_->refuse(prefix_ + std::string(key), why);
}

void Binder::refuse_missing(std::string_view key) const {
  const std::string path = prefix_ + std::string(key);
  for (const auto& [typed, entry] : state_->config.entries()) {
    if (typed.size() <= 2 * path.size() && edit_distance(lowercase(typed), path) <= 2) {
      refuse_unknown(typed, entry, path);
    }
  }
  refuse(key, "is missing");
}

void Binder::finish() const {
  const std::vector<std::string>& known = state_->known;
  for (const auto& [key, entry] : state_->config.entries()) {
    if (std::ranges::find(known, key) != known.end()) continue;
    const auto member = std::ranges::find_if(
        known, [prefix = key + "."](const std::string& name) { return name.starts_with(prefix); });
    if (member == known.end()) {
      const auto reserved = state_->reservations.find(key.substr(0, key.find('.')));
      if (reserved != state_->reservations.end()) state_->refuse(key, reserved->second);
      refuse_unknown(key, entry, nearest_name(key, known));
    }
    // A section whose keys are all commented out is harmless.
    if (!entry.items.empty())
      state_->refuse(key, fmt::format("is a section, with keys such as '{}'", *member));
  }
  if (!state_->missing.empty()) state_->refuse(state_->missing.front(), "is missing");
}

std::vector<Binder::Description> Binder::descriptions() const {
  std::vector<Description> all;
  all.reserve(state_->resolved.size());
  for (const auto& [key, value] : state_->resolved)
    all.push_back({key, YAML::Dump(value), state_->helps[key]});
  return all;
}

std::string Binder::to_yaml() const {
  const YAML::Node root(YAML::NodeType::Map);
  for (const auto& [key, value] : state_->resolved) {
    if (key.starts_with(prefix_)) insert(root, key, value);
  }
  return YAML::Dump(root) + "\n";
}

}  // namespace emp
