#include "emp/games/signature.hpp"

#include <array>
#include <cmath>
#include <numbers>

#include <fmt/format.h>

namespace emp {

Box Signature::picked_starts() const {
  Box box = starts;
  for (int i = num_moving_states(); const double pick : picks) {
    if (!std::isnan(pick)) box.lower[i] = box.upper[i] = pick;
    ++i;
  }
  return box;
}

std::string shared_name(const std::string& name) {
  for (int player = 1; player <= max_players; ++player) {
    if (name.ends_with(fmt::format("_{}", player))) return name.substr(0, name.size() - 2);
  }
  return name;
}

Box detail::bind_box(const Binder& bind, const std::vector<std::string>& names,
                     const std::vector<bool>& is_angle, bool allows_points) {
  Box box = bind_box(bind, names, Box::cube(std::ssize(names), -std::numbers::pi, std::numbers::pi),
                     allows_points);
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (is_angle.empty() || !is_angle[i]) bind.require(names[i]);
  }
  return box;
}

Box detail::bind_box(const Binder& bind, const std::vector<std::string>& names, Box defaults,
                     bool allows_points) {
  for (int i = 0; const std::string& name : names) {
    bind.alias(name, shared_name(name));
    std::array bounds{defaults.lower[i], defaults.upper[i]};
    bind(name, bounds);
    if (bounds[0] > bounds[1] || (bounds[0] == bounds[1] && !allows_points)) {
      bind.refuse(name, fmt::format("must be [lower, upper] with lower below upper, not [{}, {}]",
                                    bounds[0], bounds[1]));
    }
    defaults.lower[i] = bounds[0];
    defaults.upper[i++] = bounds[1];
  }
  return defaults;
}

}  // namespace emp
