#pragma once

/// How a zero-sum game with a free final time is written. The first player minimises, and the
/// second maximises,
///
///     ∫ running_cost(x, u) dt + payoff(x(t_f)),   where   ẋ = dynamics(x, u),
///
/// and t_f is the first time at which remaining(x) falls to 0. The players' controls must not
/// multiply each other. `src/games/cases/guarding_a_line.cpp` is a whole game, and
/// `docs/zero_sum.md` lists the optional members.

#include "emp/games/definition.hpp"

namespace emp {

/// Where a player's controls lie: within the bounds of the config, on the unit sphere, or in the
/// unit ball. On the last two, the Hamiltonian must be linear in them, plus a multiple of |u|².
enum class ControlSet : std::uint8_t { box, sphere, ball };

struct ControlSets {
  ControlSet first = ControlSet::box;
  ControlSet second = ControlSet::box;
};

constexpr ControlSets per_player(ControlSet first, ControlSet second) { return {first, second}; }

namespace zero_sum {

template <class G>
inline constexpr ControlSets control_sets_of{};
template <class G>
  requires requires { G::control_sets; }
inline constexpr ControlSets control_sets_of<G> = G::control_sets;

template <class G>
inline constexpr int num_diagnostics = 0;
template <class G>
  requires requires { G::diagnostics; }
inline constexpr int num_diagnostics<G> = decltype(G::diagnostics)::size;

/// One step of play, as a game's `heuristic_rewards` sees it.
template <class G>
struct Transition {
  StateOf<G, double> before;
  StateOf<G, double> after;
  ControlOf<G, double> controls;
  double seconds;
  bool has_ended;
  bool has_timed_out;
};

/// The two parts of a heuristic reward, for each player.
struct RewardParts {
  Vec<double, two_players> shaping;
  Vec<double, two_players> terminal;
};

template <class G, class T = Plain<double>>
concept HasSurrogate = requires(const G game, StateOf<G, T> x) { game.surrogate_payoff(x); };
template <class G, class T = Plain<double>>
concept HasExactValue = requires(const G game, StateOf<G, T> x) { game.exact_value(x); };
template <class G>
concept HasHeuristic = requires(const G game, Transition<G> step) { game.heuristic_rewards(step); };

}  // namespace zero_sum
}  // namespace emp
