#pragma once

/// What a game's class is written with, and what is read off it. `emp/game.hpp` shows one.

#include <algorithm>
#include <array>
#include <concepts>
#include <numeric>
#include <string_view>
#include <type_traits>

#include "emp/core/dual.hpp"

namespace emp {

template <int N>
struct Names {
  static constexpr int size = N;
  std::array<const char*, N> items;
};

template <class... Text>
constexpr Names<sizeof...(Text)> names(Text... items) {
  return {{items...}};
}

/// The controls' names. They stand in u in the order of their players.
template <int... Counts>
struct ControlNames {
  static constexpr int players = sizeof...(Counts);
  static constexpr int size = (Counts + ...);
  static constexpr int most = std::max({Counts...});
  static constexpr std::array<int, players> counts{Counts...};
  template <int Player>
  static constexpr int count = counts[Player];
  template <int Player>
  static constexpr int offset = std::accumulate(counts.begin(), counts.begin() + Player, 0);

  std::array<const char*, size> items;
};

/// One `names(...)` for each player.
template <int... Counts>
constexpr ControlNames<Counts...> per_player(Names<Counts>... own) {
  ControlNames<Counts...> all{};
  auto next = all.items.begin();
  ((next = std::copy(own.items.begin(), own.items.end(), next)), ...);
  return all;
}

/// `symmetry = identical_players` says that x and u are made of one equal part for each player, and
/// that the game is the same if each player takes the next one's part. They then share a network.
struct IdenticalPlayers {};
inline constexpr IdenticalPlayers identical_players;
/// What that comes to for two players.
inline constexpr IdenticalPlayers swap_halves;

template <class G>
inline constexpr int num_players = decltype(G::controls)::players;

/// Calls `body` with each player's number as an `integral_constant`.
template <class G, int First = 0, class Body>
EMP_HD void for_each_player(const Body& body) {
  if constexpr (First < num_players<G>) {
    body(std::integral_constant<int, First>());
    for_each_player<G, First + 1>(body);
  }
}

template <class G>
inline constexpr int num_states = decltype(G::states)::size;

template <class G>
inline constexpr int num_controls = decltype(G::controls)::size;

template <class G>
inline constexpr int num_constraints = 0;
template <class G>
  requires requires { G::constraints; }
inline constexpr int num_constraints<G> = decltype(G::constraints)::size;

template <class G, class T>
using StateOf = Vec<T, num_states<G>>;

template <class G, class T>
using ControlOf = Vec<T, num_controls<G>>;

/// How many of the states, the last ones, are parameters. See `Ranged`.
template <class G>
inline constexpr int num_ranged = 0;
template <class G>
  requires requires { G::ranged; }
inline constexpr int num_ranged<G> = G::ranged;

template <class G>
inline constexpr int num_periodic = 0;
template <class G>
  requires requires { G::periodic; }
inline constexpr int num_periodic<G> = decltype(G::periodic)::size;

/// A bit for each state, which device code can read where it cannot read names.
template <class G>
inline constexpr uint64_t periodic_states = [] {
  uint64_t bits = 0;
  if constexpr (num_periodic<G> > 0) {
    for (int i = 0; i < num_states<G>; ++i) {
      for (const std::string_view name : G::periodic.items)
        bits |= name == G::states.items[i] ? uint64_t{1} << i : 0;
    }
  }
  return bits;
}();

template <class G>
EMP_HD constexpr bool is_periodic(int state) {
  return state < 64 && ((periodic_states<G> >> state) & 1U) != 0;
}

template <class G, class T = Plain<double>>
concept HasOwnConstraint =
    requires(const G game, T t, StateOf<G, T> x) { game.constraint(0, t, x); };

template <class G, class T = Plain<double>>
concept HasOwnPenalty = requires(const G game, T t, StateOf<G, T> x) { game.penalty(0, t, x); };

template <class G>
inline constexpr int num_penalty_terms = HasOwnPenalty<G> ? 1 : num_constraints<G>;

template <class G>
inline constexpr int num_features = 0;
template <class G>
  requires requires(const G game, StateOf<G, Plain<double>> x) { game.features(0, x); }
inline constexpr int num_features<G> =
    decltype(std::declval<const G>().features(0, StateOf<G, Plain<double>>()))::size();

}  // namespace emp
