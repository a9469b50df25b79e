#pragma once

/// Checks a game's members in turn, so that a mistake gives one error that says what to write, and
/// not the pages of errors that compiling its kernels would.

#include <bit>

#include "emp/games/definition.hpp"

/// Ends the enclosing check at the first requirement that fails.
#define EMP_REQUIRE(message, ...)          \
  if constexpr (!(__VA_ARGS__)) {          \
    static_assert((__VA_ARGS__), message); \
    return false;                          \
  } else

namespace emp::detail {

template <class T, class Expected>
concept Is = std::same_as<T, Expected>;

// clang-format off

template <class G>
consteval bool has_names() {
  EMP_REQUIRE("a game needs: static constexpr auto states = names(...);",
              requires { G::states.items; })
  EMP_REQUIRE("a game needs: static constexpr auto controls = per_player(names(...), names(...));",
              requires { G::controls.counts; })
  EMP_REQUIRE("a game has one to six players", num_players<G> <= max_players)
  EMP_REQUIRE("a game is copied to the GPU, so its members must be plain data such as double and Vec",
              std::is_trivially_copyable_v<G>)
  EMP_REQUIRE("each name in `periodic` must be one of `states`",
              std::popcount(periodic_states<G>) == num_periodic<G>)
  { return true; }
}

template <class G, class T = Plain<double>>
consteval bool has_general_sum_members() {
  using X = StateOf<G, T>;
  using U = ControlOf<G, T>;
  EMP_REQUIRE("a game needs: template <class T> EMP_HD Vec<T, states> dynamics(T t, const Vec<T, states>& x, const Vec<T, controls>& u) const",
              requires(const G game, T t, X x, U u) { { game.dynamics(t, x, u) } -> Is<X>; })
  EMP_REQUIRE("a game needs: template <class T> EMP_HD T running_cost(int player, T t, const Vec<T, states>& x, const Vec<T, controls>& u) const",
              requires(const G game, T t, X x, U u) { { game.running_cost(0, t, x, u) } -> Is<T>; })
  EMP_REQUIRE("a game needs: template <class T> EMP_HD T terminal_cost(int player, const Vec<T, states>& x) const",
              requires(const G game, X x) { { game.terminal_cost(0, x) } -> Is<T>; })
  EMP_REQUIRE("a game with `gaps` needs: static constexpr auto constraints = names(...);",
              num_constraints<G> > 0 || !requires(const G game, T t, X x) { game.gaps(0, t, x); })
  EMP_REQUIRE("a game with `constraints` needs: template <class T> EMP_HD Vec<T, constraints> gaps(int player, T t, const Vec<T, states>& x) const",
              num_constraints<G> == 0 || requires(const G game, T t, X x) {
                { game.gaps(0, t, x) } -> Is<Vec<T, num_constraints<G>>>;
              })
  EMP_REQUIRE("a game with `symmetry` needs as many states and controls for each player",
              !requires { G::symmetry; } ||
              ((num_states<G> - num_ranged<G>) % num_players<G> == 0 && num_controls<G> == num_players<G> * G::controls.most))
  { return true; }
}

template <class G, class T = Plain<double>>
consteval bool has_zero_sum_members() {
  using X = StateOf<G, T>;
  using U = ControlOf<G, T>;
  EMP_REQUIRE("a zero-sum game has two players", num_players<G> == 2)
  EMP_REQUIRE("a zero-sum game needs: template <class T> EMP_HD Vec<T, states> dynamics(const Vec<T, states>& x, const Vec<T, controls>& u) const",
              requires(const G game, X x, U u) { { game.dynamics(x, u) } -> Is<X>; })
  EMP_REQUIRE("a zero-sum game needs: template <class T> EMP_HD T running_cost(const Vec<T, states>& x, const Vec<T, controls>& u) const",
              requires(const G game, X x, U u) { { game.running_cost(x, u) } -> Is<T>; })
  EMP_REQUIRE("a zero-sum game needs: template <class T> EMP_HD T payoff(const Vec<T, states>& x) const",
              requires(const G game, X x) { { game.payoff(x) } -> Is<T>; })
  EMP_REQUIRE("a zero-sum game needs: template <class T> EMP_HD T remaining(const Vec<T, states>& x) const",
              requires(const G game, X x) { { game.remaining(x) } -> Is<T>; })
  { return true; }
}

// clang-format on

}  // namespace emp::detail

#undef EMP_REQUIRE
