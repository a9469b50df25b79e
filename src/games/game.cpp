#include "emp/games/game.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <ranges>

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
  section("equilibrium", info.equilibrium, {"open_loop", "feedback"},
          "Whether a player expects the others to keep to their controls, or to react by their "
          "feedback laws.");
  info.controls =
      bind_box(section.section("controls"), info.control_names, std::vector<bool>(), false);
  info.starts = bind_box(section.section("starts"), info.state_names, info.is_periodic, true);
  info.domain = bind_box(section.section("domain"), info.state_names, info.is_periodic, false);
  info.is_symmetric = info.is_symmetric && info.players > 1 &&
                      has_equal_parts(info.controls, info.players) &&
                      has_equal_parts(info.domain, info.players);
}

std::vector<double> detail::find_curved_entries(const Game& game) {
  constexpr int probes = 64;
  const GameInfo& info = game.info();
  const int n = info.num_states();
  const RandomStream random(Purpose::checks);
  const auto is_curved = [&](const std::array<double, hessian_entry::size>& entry) {
    return std::ranges::any_of(std::views::iota(0, probes), [&](int probe) {
      const double time = random.fork(0).uniform(probe, 0, info.horizon);
      const auto state = (probe % 4 == 0 ? info.starts : info.domain).sample(random.fork(1), probe);
      const auto controls = info.controls.sample(random.fork(2), probe);
      double running = 0;
      double terminal = 0;
      const Points<double> at{{&time}, {state.data()}};
      game.run({}, Curvatures<double>{at, {controls.data()}, entry.data(), 1, {&running}});
      game.run({}, Curvatures<double>{at, {}, entry.data(), 1, {&terminal}});
      return running != 0 || terminal != 0;
    });
  };
  std::vector<double> entries;
  for (int player = 0; player < info.players; ++player) {
    for (int row = 0; row < n + info.num_controls(); ++row) {
      for (int column = 0; column <= row; ++column) {
        const std::array<double, hessian_entry::size> entry{1.0 * player, 1.0 * row, 1.0 * column};
        const bool is_own_effort =
            row == column && row >= n && info.control_owners[row - n] == player;
        if (is_own_effort || is_curved(entry))
          entries.insert(entries.end(), entry.begin(), entry.end());
      }
    }
  }
  return entries;
}

}  // namespace emp
