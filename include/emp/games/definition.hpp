#pragma once

/// How a game is written. Player i chooses its controls to minimise
///
///     ∫ running_cost(i, t, x, u) dt + terminal_cost(i, x(T)),   where   ẋ = dynamics(t, x, u),
///
/// while it keeps every entry of gaps(i, t, x) positive. x and u hold both players' entries.
/// `src/games/cases/narrow_road.cpp` is a whole game, and `docs/games.md` lists the optional
/// members.
///
/// T is a dual number. The usual mistake is `std::sin(x)`: write `sin(x)`.

#include <array>
#include <concepts>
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

/// The controls' names. The first player's controls come first in u.
template <int First, int Second>
struct ControlNames {
  static constexpr int size = First + Second;
  template <int Player>
  static constexpr int count = Player == 0 ? First : Second;
  template <int Player>
  static constexpr int offset = Player == 0 ? 0 : First;

  Names<First> first;
  Names<Second> second;
};

template <int First, int Second>
constexpr ControlNames<First, Second> per_player(Names<First> first, Names<Second> second) {
  return {first, second};
}

/// `symmetry = swap_halves` says that exchanging the halves of x and of u exchanges the players.
struct SwapHalves {};
inline constexpr SwapHalves swap_halves;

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

}  // namespace emp
