#include "emp/games/game.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <numbers>
#include <stdexcept>

#include <fmt/format.h>

namespace emp {
namespace {

constexpr double max_horizon = 1e6;

std::multimap<std::string, detail::GameFactory>& registry() {
  static std::multimap<std::string, detail::GameFactory> games;
  return games;
}

/// Binds `name: [lower, upper]` for each name. Angles default to a whole turn.
Box bind_box(const Binder& bind, const std::vector<std::string>& names,
             const std::vector<bool>& is_angle, bool allows_points) {
  Box box;
  for (std::size_t i = 0; i < names.size(); ++i) {
    const std::string& name = names[i];
    bind.alias(name, shared_name(name));
    if (is_angle.empty() || !is_angle[i]) bind.require(name);
    std::array bounds{-std::numbers::pi, std::numbers::pi};
    bind(name, bounds);
    if (bounds[0] > bounds[1] || (bounds[0] == bounds[1] && !allows_points)) {
      bind.refuse(name, fmt::format("must be [lower, upper] with lower below upper, not [{}, {}]",
                                    bounds[0], bounds[1]));
    }
    box.lower.push_back(bounds[0]);
    box.upper.push_back(bounds[1]);
  }
  return box;
}

bool has_equal_halves(const Box& box) {
  const int half = box.size() / 2;
  return std::equal(box.lower.begin(), box.lower.begin() + half, box.lower.begin() + half) &&
         std::equal(box.upper.begin(), box.upper.begin() + half, box.upper.begin() + half);
}

}  // namespace

Box GameInfo::wrapped_domain() const {
  Box box = domain;
  for (int i = 0; i < box.size(); ++i) {
    if (!is_periodic[i]) continue;
    box.upper[i] = std::numeric_limits<double>::infinity();
    box.lower[i] = -box.upper[i];
  }
  return box;
}

std::string shared_name(const std::string& name) {
  return name.ends_with("_1") || name.ends_with("_2") ? name.substr(0, name.size() - 2) : name;
}

bool detail::register_game(const char* name, GameFactory factory) noexcept {
  registry().emplace(name, factory);
  return true;
}

void detail::bind_geometry(const Binder& section, GameInfo& info) {
  section.require("horizon");
  section("horizon", info.horizon, {.lowest = 0, .highest = max_horizon, .excludes_lowest = true});
  info.controls = bind_box(section.section("controls"), info.control_names, {}, false);
  info.starts = bind_box(section.section("starts"), info.state_names, info.is_periodic, true);
  info.domain = bind_box(section.section("domain"), info.state_names, info.is_periodic, false);
  info.is_symmetric =
      info.is_symmetric && has_equal_halves(info.controls) && has_equal_halves(info.domain);
  info.guesses = info.controls.centre_and_corners();
}

std::shared_ptr<const Game> make_game(const Binder& config) {
  std::vector<std::string> names;
  for (const auto& [name, factory] : registry()) names.push_back(name);
  const Binder section = config.section("game");
  std::string name;
  section("name", name, names);
  if (name.empty()) section.refuse_missing("name");
  if (registry().count(name) > 1) throw std::logic_error("two games are registered as " + name);
  return registry().find(name)->second(name, section);
}

}  // namespace emp
