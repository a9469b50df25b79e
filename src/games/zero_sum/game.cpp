#include "emp/games/zero_sum/game.hpp"

namespace emp::zero_sum {

void detail::bind_geometry(const Binder& section, GameInfo& info) {
  using emp::detail::bind_box;
  info.controls = Box::cube(info.num_controls(), -1, 1);
  for (int k = 0; k < info.num_controls(); ++k) {
    if (info.control_sets.at(info.control_owners[k]) != ControlSet::box) continue;
    const Box bounds =
        bind_box(section.section("controls"), {info.control_names[k]}, std::vector<bool>(), false);
    info.controls.lower[k] = bounds.lower[0];
    info.controls.upper[k] = bounds.upper[0];
  }
  const Binder start = section.section("start");
  for (const std::string& name : info.state_names) {
    start.require(name);
    start(name, info.start.emplace_back());
  }
  info.starts = bind_box(section.section("starts"), info.state_names, info.is_periodic, true);
  info.domain = bind_box(section.section("domain"), info.state_names, info.is_periodic, false);
}

}  // namespace emp::zero_sum
