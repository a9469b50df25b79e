#pragma once

/// The runtime is what a trained controller runs: in evaluation, in an exported header and in
/// Python. It needs only the standard library, and never allocates.
///
/// Its functions take a `physics`, which has these facts as `facts`, and answers the queries of
/// `queries.hpp` with `run(rows, query)`.

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>

#include "emp/games/queries.hpp"
#include "emp/runtime/status.hpp"

namespace emp::runtime {

using Numbers = std::span<const double>;

inline constexpr double infinity = std::numeric_limits<double>::infinity();

/// A set of players, with a bit for each.
struct Team {
  unsigned members = 0;

  static constexpr Team of(int player) { return {1U << player}; }
  static constexpr Team all() { return {~0U}; }
  constexpr bool has(int player) const { return (members >> player & 1U) != 0; }
};

/// A configured game, as far as it is not code.
struct Facts {
  int players = 0;
  int states = 0;
  int controls = 0;
  int constraints = 0;
  int features = 0;
  int ranged = 0;  ///< The last states are that many parameters.
  double horizon = 0;
  ControlPeriod period;
  Numbers owners;  ///< For each control: its player, and its bounds.
  Numbers lowest;
  Numbers highest;
  Numbers lower;  ///< For each state: the domain, whether it is an angle, and the starts.
  Numbers upper;
  Numbers is_periodic;
  Numbers first_lower;
  Numbers first_upper;
  Numbers guesses;     ///< Rows of joint controls.
  Numbers corners;     ///< Likewise: the centre of the bounds, and their corners.
  Numbers recentring;  ///< As `GameInfo` has it.

  constexpr bool is_receding() const { return !recentring.empty(); }
  constexpr int owner(int control) const { return static_cast<int>(owners[control]); }
  constexpr int rows_of(Numbers joint) const { return static_cast<int>(joint.size()) / controls; }
  constexpr double range(int control) const { return highest[control] - lowest[control]; }
  constexpr double width(int state) const { return upper[state] - lower[state]; }

  /// a - b for that state, the short way round if it is an angle.
  double difference(double a, double b, int state) const {
    return is_periodic[state] != 0 ? std::remainder(a - b, whole_turn) : a - b;
  }

  /// How much of the game a player looks ahead to.
  constexpr double time_left(double time) const { return is_receding() ? horizon : horizon - time; }

  /// One entry of the state after the shift that a receding game does not notice.
  double recentred(const double* state, int i) const {
    double entry = state[i];
    for (int j = 0; is_receding() && j < states; ++j)
      entry -= recentring[i * states + j] * (state[j] - (first_lower[j] + first_upper[j]) / 2);
    return entry;
  }

  /// `recedes` is whether the caller always has a whole horizon ahead.
  QueryStatus status(double time, const double* state, bool recedes) const {
    const auto is_finite = [](double number) { return std::isfinite(number); };
    if (time < 0 || !is_finite(time) || !std::all_of(state, state + states, is_finite))
      return QueryStatus::invalid;
    QueryStatus found = QueryStatus::ok;
    for (int i = 0; i < states; ++i) {
      const double entry = recedes ? recentred(state, i) : state[i];
      if (is_periodic[i] != 0 || (entry >= lower[i] && entry <= upper[i])) continue;
      if (i >= states - ranged) return QueryStatus::outside_range;
      found = QueryStatus::outside_domain;
    }
    return time > horizon && !recedes ? QueryStatus::past_horizon : found;
  }

  bool is_start(const double* state) const {
    for (int i = 0; i < states; ++i) {
      const double above = state[i] - first_lower[i];
      const double turns = is_periodic[i] != 0 ? std::floor(above / whole_turn) : 0;
      const double within = above - turns * whole_turn;
      if (std::isnan(within) || within < 0 || within > first_upper[i] - first_lower[i])
        return false;
    }
    return true;
  }

  /// The least of `gaps` [players, constraints] that are the team's.
  double least_gap(const double* gaps, Team team) const {
    double least = infinity;
    for (int i = 0; i < players * constraints; ++i) {
      if (team.has(i / constraints))
        least = std::isnan(gaps[i]) ? -infinity : std::min(least, gaps[i]);
    }
    return least;
  }

  static constexpr double whole_turn = 6.283185307179586;
};

/// The controls that cost least. `zeros` is a state's worth of them.
template <class Physics>
void idle_controls(const Physics& physics, double time, int rows, const double* states,
                   const double* zeros, double* controls) {
  physics.run(rows, OptimalControls<double>{.at = {{&time}, {states, physics.facts.states}},
                                            .costates = {zeros},
                                            .controls = {controls, physics.facts.controls}});
}

}  // namespace emp::runtime
