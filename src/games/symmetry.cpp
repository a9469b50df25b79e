#include "games/symmetry.hpp"

#include <algorithm>
#include <numeric>

#include "emp/config/config.hpp"
#include "games/checks.hpp"

namespace emp {
namespace {

/// `count` places from `first` on, each moved on by one player's part of them.
void rotate_part(std::vector<int>& places, int first, int count, int players) {
  const auto begin = places.begin() + first;
  std::rotate(begin, begin + count / players, begin + count);
}

std::vector<int> rotated_places(int size, int moving, int players) {
  std::vector<int> places(size);
  std::ranges::iota(places, 0);
  rotate_part(places, 0, moving, players);
  return places;
}

bool is_kept_by(const std::vector<int>& places, const Box& box) {
  return std::ranges::all_of(places, [&](int i) {
    return box.lower[i] == box.lower[places[i]] && box.upper[i] == box.upper[places[i]];
  });
}

/// Whether a parameter of the class gives the players different values.
bool has_unequal_entries(const Binder& section, int players) {
  const Config settings = Config::parse(section.to_yaml(), "game");
  return std::ranges::any_of(settings.entries(), [&](const auto& setting) {
    const std::vector<std::string>& items = setting.second.items;
    return std::ranges::count(setting.first, '.') == 1 && std::ssize(items) == players &&
           std::ranges::count(items, items[0]) < players;
  });
}

}  // namespace

void settle_symmetry(const Binder& section, const detail::Ranges& ranges, const Game& game,
                     GameInfo& info) {
  const int players = info.players;
  const int controls = info.num_controls();
  info.is_symmetric = info.is_symmetric && players > 1 &&
                      is_kept_by(rotated_places(controls, controls, players), info.controls);
  if (!info.is_symmetric) return;

  std::vector<int> vectors;  // The first state of each that may be the players' own.
  for (int state = info.num_moving_states(); const auto& number : ranges) {
    if (number.entry == 0 && number.entries % players == 0 &&
        std::ranges::count(ranges, number.key, &detail::RangedParameter::key) == number.entries)
      vectors.push_back(state);
    ++state;
  }
  // Otherwise a symmetry that does not hold is the class's fault, which the checks report.
  const bool may_be_broken = !ranges.empty() || has_unequal_entries(section, players);
  for (unsigned moved = 0; moved < 1U << vectors.size(); ++moved) {
    info.next_seat = rotated_places(info.num_states(), info.num_moving_states(), players);
    for (std::size_t i = 0; i < vectors.size(); ++i) {
      if ((moved >> i & 1U) != 0)
        rotate_part(info.next_seat, vectors[i],
                    ranges[vectors[i] - info.num_moving_states()].entries, players);
    }
    if (is_kept_by(info.next_seat, info.domain) && (!may_be_broken || has_its_symmetry(game)))
      return;
  }
  info.is_symmetric = false;
}

}  // namespace emp
