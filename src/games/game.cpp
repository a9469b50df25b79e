#include "emp/games/game.hpp"

#include <algorithm>
#include <limits>

namespace emp {
namespace {

constexpr double max_horizon = 1e6;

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

void detail::bind_geometry(const Binder& section, GameInfo& info) {
  section.require("horizon");
  section("horizon", info.horizon, {.lowest = 0, .highest = max_horizon, .excludes_lowest = true});
  info.controls =
      bind_box(section.section("controls"), info.control_names, std::vector<bool>(), false);
  info.starts = bind_box(section.section("starts"), info.state_names, info.is_periodic, true);
  info.domain = bind_box(section.section("domain"), info.state_names, info.is_periodic, false);
  info.is_symmetric =
      info.is_symmetric && has_equal_halves(info.controls) && has_equal_halves(info.domain);
}

}  // namespace emp
