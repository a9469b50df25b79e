#include "games/ranges.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/text.hpp"
#include "emp/config/config.hpp"
#include "emp/core/errors.hpp"

namespace emp {
namespace {

using detail::RangedParameter;

constexpr std::size_t max_ranges = 16;

/// The numbers that the class binds, as they would be ranged, with each key's values as text.
struct OwnParameters {
  OwnParameters(const Config& config, const detail::GameFactory& factory) {
    const Binder section = Binder(config).section("game");
    factory.bytes_after({section});
    values = Config::parse(section.to_yaml(), "the game's parameters");
    for (const auto& [path, setting] : values.entries()) {
      if (setting.items.empty() || !parse_number(setting.items[0])) continue;
      const std::string key = path.substr(path.find('.') + 1);
      const int size = static_cast<int>(setting.items.size());
      if (!setting.is_list) numbers.push_back({key, key});
      for (int i = 0; setting.is_list && i < size; ++i)
        numbers.push_back({fmt::format("{}_{}", key, i + 1), key, i, size});
    }
  }

  /// A section in which one number has another value.
  Binder with(const RangedParameter& number, double value) const {
    std::vector<std::string> items = values.find("game." + number.key)->items;
    items[std::max(number.entry, 0)] = fmt::to_string(value);
    Config changed = values;
    changed.set(number.entry < 0 ? fmt::format("game.{}={}", number.key, items[0])
                                 : fmt::format("game.{}=[{}]", number.key, fmt::join(items, ", ")),
                "game.ranges, at");
    return Binder(changed).section("game");
  }

  Config values;
  detail::Ranges numbers;
};

/// Where the class keeps the number: the one double that follows it from one end to the other.
int offset_of(const Binder& section, const RangedParameter& number, const OwnParameters& own,
              const detail::GameFactory& factory) {
  const std::vector<std::string> ends =
      factory.bytes_after({own.with(number, number.lower), own.with(number, number.upper)});
  const auto bytes_of = [](double value) {
    return std::string(std::bit_cast<std::array<char, sizeof value>>(value).data(), sizeof value);
  };
  if (ends.empty())
    section.refuse(number.name, "cannot be a range, since the class has no members");
  const auto changed = std::ranges::mismatch(ends[0], ends[1]).in1 - ends[0].begin();
  const std::size_t offset = changed - changed % sizeof(double);
  const auto with = [&](double value) {
    return std::string(ends[0]).replace(offset, sizeof value, bytes_of(value));
  };
  if (with(number.lower) != ends[0] || with(number.upper) != ends[1]) {
    section.refuse(number.name,
                   "cannot be a range. The game's `parameters` must bind it to a member of type "
                   "double, and compute nothing else from it");
  }
  return static_cast<int>(offset);
}

}  // namespace

RangedClass read_ranges(const Config& config, const detail::GameFactory& factory) {
  const auto asked = config.choices("game.ranges");
  if (asked.empty()) return {};
  const OwnParameters own(config, factory);
  const Binder section = Binder(config).section("game.ranges");
  RangedClass result;
  std::vector<std::string> names;
  for (RangedParameter number : own.numbers) {
    names.insert(names.end(), {number.name, number.key});
    section.alias(number.name, number.key);
    if (!section.has(number.name)) continue;
    const Box range = detail::bind_box(section, {number.name}, Box::cube(1, 0, 0));
    number.lower = range.lower[0];
    number.upper = range.upper[0];
    result.offsets.push_back(offset_of(section, number, own, factory));
    result.ranges.push_back(number);
  }
  for (const auto& [name, origin] : asked) {
    if (std::ranges::contains(names, name)) continue;
    throw InputError(fmt::format(
        "{}: 'game.ranges' names '{}', which is no real parameter of the game's class. {}", origin,
        name, names.empty() ? "It has none" : "Did you mean '" + nearest_name(name, names) + "'?"));
  }
  if (result.ranges.size() > max_ranges)
    throw InputError(fmt::format("'game.ranges' takes at most {} numbers", max_ranges));
  return result;
}

void add_ranged_states(const Binder& section, const detail::Ranges& ranges, GameInfo& info) {
  const Binder bind = section.section("ranges");
  for (const RangedParameter& number : ranges) {
    if (std::ranges::contains(info.state_names, number.name))
      bind.refuse(number.name, "has the name of a state. Rename one of the two");
    bind.alias(number.name, number.key);
    std::array range{number.lower, number.upper};
    bind(number.name, range);
    info.state_names.push_back(number.name);
    for (Box* box : {&info.starts, &info.domain}) {
      box->lower.push_back(number.lower);
      box->upper.push_back(number.upper);
    }
  }
  info.picks.assign(ranges.size(), NAN);
}

std::vector<double> take_picks(const Binder& section, const detail::Ranges& ranges) {
  const Binder reader = Binder(section.config()).section("game");
  std::vector<double> picks;
  for (const RangedParameter& number : ranges) {
    const Entry* own = section.config().find("game." + number.name);
    const Entry* vector = section.config().find("game." + number.key);
    // A vector that is partly ranged stays in the resolved config, for its other entries.
    const bool is_whole =
        std::ranges::count(ranges, number.key, &RangedParameter::key) >= number.entries;
    double pick = NAN;
    if (own != nullptr) reader(number.name, pick);
    if (number.entry >= 0 && vector != nullptr &&
        (is_whole || vector->layer >= command_line_layer) &&
        (own == nullptr || vector->layer > own->layer)) {
      std::vector<double> entries(number.entries);
      reader(number.key, entries);
      pick = entries[number.entry];
    }
    if (pick < number.lower || pick > number.upper) {
      section.refuse(own != nullptr ? number.name : number.key,
                     fmt::format("picks {}, outside the range [{}, {}] of game.ranges", pick,
                                 number.lower, number.upper));
    }
    picks.push_back(pick);
    section.forget(number.name);
    if (is_whole) section.forget(number.key);
  }
  return picks;
}

std::string range_fault(const Signature& info, const double* state) {
  for (int i = info.num_moving_states(); i < info.num_states(); ++i) {
    if (state[i] >= info.domain.lower[i] && state[i] <= info.domain.upper[i]) continue;
    return fmt::format("{} = {} is outside the range [{}, {}] of game.ranges", info.state_names[i],
                       state[i], info.domain.lower[i], info.domain.upper[i]);
  }
  return {};
}

}  // namespace emp
