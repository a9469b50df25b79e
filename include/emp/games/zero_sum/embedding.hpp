#pragma once

#include "emp/games/zero_sum/definition.hpp"

namespace emp::zero_sum::detail {

/// A game with each angle θ replaced by (sin θ, cos θ), which a network can follow through ±π.
///
/// It has the members of a general-sum game in which each player minimises, so the controls in a
/// box are derived by the same code.
template <class G>
struct Embedded {
  static constexpr int size = num_states<G> + num_periodic<G>;
  static constexpr Names<size> states{};
  static constexpr auto controls = G::controls;

  G game{};

  template <class T>
  EMP_HD static StateOf<G, T> own_state(const Vec<T, size>& s) {
    StateOf<G, T> x;
    for (int i = 0, slot = 0; i < num_states<G>; ++i) {
      x[i] = is_periodic<G>(i) ? atan2(s[slot], s[slot + 1]) : s[slot];
      slot += is_periodic<G>(i) ? 2 : 1;
    }
    return x;
  }

  /// The game's own states as numbers, or with `costate` its own costates.
  EMP_HD static StateOf<G, double> own_numbers(const double* s, const double* costate = nullptr) {
    const auto x = own_state(as_constants<Plain<double>, size>(s));
    StateOf<G, double> numbers;
    for (int i = 0, slot = 0; i < num_states<G>; ++i) {
      numbers[i] = costate == nullptr ? x[i].value : costate[slot];
      if (costate != nullptr && is_periodic<G>(i))
        numbers[i] = costate[slot] * s[slot + 1] - costate[slot + 1] * s[slot];
      slot += is_periodic<G>(i) ? 2 : 1;
    }
    return numbers;
  }

  template <class T>
  EMP_HD Vec<T, size> dynamics(const T& /*t*/, const Vec<T, size>& s,
                               const ControlOf<G, T>& u) const {
    const StateOf<G, T> own = game.dynamics(own_state(s), u);
    Vec<T, size> rates;
    for (int i = 0, slot = 0; i < num_states<G>; ++i) {
      rates[slot] = own[i];
      if (is_periodic<G>(i)) {
        rates[slot] = s[slot + 1] * own[i];
        rates[slot + 1] = -s[slot] * own[i];
      }
      slot += is_periodic<G>(i) ? 2 : 1;
    }
    return rates;
  }

  template <class T>
  EMP_HD T running_cost(int player, const T& /*t*/, const Vec<T, size>& s,
                        const ControlOf<G, T>& u) const {
    const T cost = game.running_cost(own_state(s), u);
    return player == 0 ? cost : -cost;
  }

  template <class T>
  EMP_HD T remaining(const Vec<T, size>& s) const {
    return game.remaining(own_state(s));
  }

  template <class T>
  EMP_HD T payoff(const Vec<T, size>& s, bool uses_surrogate) const {
    if constexpr (HasSurrogate<G>) {
      if (uses_surrogate) return game.surrogate_payoff(own_state(s));
    }
    return game.payoff(own_state(s));
  }
};

}  // namespace emp::zero_sum::detail
