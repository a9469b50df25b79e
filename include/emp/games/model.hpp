#pragma once

#include "emp/games/definition.hpp"

namespace emp {

/// A game with its configured numbers, and the functions that the library derives from its gaps.
/// It is plain data, so a kernel takes it to the GPU by value.
template <class G>
struct Model {
  G game{};
  ControlOf<G, double> lowest_control{};
  ControlOf<G, double> highest_control{};
  Vec<double, num_constraints<G>> gap_scales{};
  double penalty_weight = 1e4;
  double penalty_sharpness = 5;

  /// The paper's c: positive where a constraint is violated. The default lies in (-50, 50).
  template <class T>
  EMP_HD T constraint(int player, const T& t, const StateOf<G, T>& x) const {
    if constexpr (HasOwnConstraint<G>) {
      return game.constraint(player, t, x);
    } else if constexpr (num_constraints<G> > 0) {
      const auto gaps = game.gaps(player, t, x);
      T least = gaps[0] / gap_scales[0];
      for (int k = 1; k < num_constraints<G>; ++k) least = min(least, gaps[k] / gap_scales[k]);
      return 100 * sigmoid(-least) - 50;
    } else {
      return -50;
    }
  }

  /// P: the cost a second that stands in for the constraints. `visit` is shown each of its terms,
  /// before their weight. For `rises_inside`, see `Outcomes`.
  template <class T, class Visit>
  EMP_HD T penalty(int player, const T& t, const StateOf<G, T>& x, const Visit& visit,
                   bool rises_inside = false) const {
    T sum = 0;
    if constexpr (HasOwnPenalty<G>) {
      sum = game.penalty(player, t, x);
      visit(0, sum);
    } else if constexpr (num_constraints<G> > 0) {
      const auto gaps = game.gaps(player, t, x);
      for (int k = 0; k < num_constraints<G>; ++k) {
        const T depth = gaps[k] * (-penalty_sharpness / gap_scales[k]);
        const T term = rises_inside && depth > 0 ? 0.5 + depth / 4 : sigmoid(depth);
        visit(k, term);
        sum += term;
      }
    }
    return penalty_weight * sum;
  }

  template <class T>
  EMP_HD T penalty(int player, const T& t, const StateOf<G, T>& x) const {
    return penalty(player, t, x, [](int /*number*/, const T& /*term*/) {});
  }
};

/// Writes each of the player's features as its value and then its gradient.
template <class G, class T>
EMP_HD void write_features(const G& game, int player, const T* state, T* out) {
  constexpr int n = num_states<G>;
  const auto features = game.features(player, as_variables<Dual<T, n>, n>(state));
  for (int k = 0; k < num_features<G>; ++k, out += 1 + n) {
    out[0] = features[k].value;
    for (int i = 0; i < n; ++i) out[1 + i] = features[k].d[i];
  }
}

}  // namespace emp
