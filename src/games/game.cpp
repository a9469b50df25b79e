#include "emp/games/game.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <ranges>

#include "games/active_costates.hpp"
#include "games/ranges.hpp"
#include "games/receding.hpp"
#include "games/symmetry.hpp"

namespace emp {
namespace {

constexpr double max_horizon = 1e6;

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

void detail::bind_geometry(const Binder& section, const Ranges& ranges, GameInfo& info) {
  info.state_names.resize(info.state_names.size() - ranges.size());
  section.require("horizon");
  section("horizon", info.horizon, {.lowest = 0, .highest = max_horizon, .excludes_lowest = true});
  section("equilibrium", info.equilibrium, {"open_loop", "feedback"},
          "Whether a player expects the others to keep to their controls, or to react by their "
          "feedback laws.");
  info.controls =
      bind_box(section.section("controls"), info.control_names, std::vector<bool>(), false);
  info.starts = bind_box(section.section("starts"), info.state_names, info.is_periodic, true);
  info.domain = bind_box(section.section("domain"), info.state_names, info.is_periodic, false);
  add_ranged_states(section, ranges, info);
}

void detail::bind_structure(const Binder& section, const Ranges& ranges, const Game& game,
                            GameInfo& info) {
  info.active_costates = find_active_costates(game);
  settle_symmetry(section, ranges, game, info);
  bind_receding(section, game, info);
  info.picks = take_picks(section, ranges);
  info.settings = section.to_yaml();
  // Only now, since a pick is no part of the game that a model was trained on.
  for (std::size_t i = 0; i < ranges.size(); ++i) {
    if (!std::isnan(info.picks[i])) section.note(ranges[i].name, info.picks[i]);
  }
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
