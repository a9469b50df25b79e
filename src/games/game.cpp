#include "emp/games/game.hpp"

#include <algorithm>
#include <limits>

namespace emp {
namespace {

constexpr double max_horizon = 1e6;

/// Whether each player's part of the box is the same.
bool has_equal_parts(const Box& box, int players) {
  const int size = box.size() / players;
  return std::equal(box.lower.begin() + size, box.lower.end(), box.lower.begin()) &&
         std::equal(box.upper.begin() + size, box.upper.end(), box.upper.begin());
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

void detail::bind_geometry(const Binder& section, GameInfo& info) {
  section.require("horizon");
  section("horizon", info.horizon, {.lowest = 0, .highest = max_horizon, .excludes_lowest = true});
  info.controls =
      bind_box(section.section("controls"), info.control_names, std::vector<bool>(), false);
  info.starts = bind_box(section.section("starts"), info.state_names, info.is_periodic, true);
  info.domain = bind_box(section.section("domain"), info.state_names, info.is_periodic, false);
  info.is_symmetric = info.is_symmetric && info.players > 1 &&
                      has_equal_parts(info.controls, info.players) &&
                      has_equal_parts(info.domain, info.players);
}

}  // namespace emp
