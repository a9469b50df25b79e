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

  /// P: the cost a second that stands in for the constraints.
  template <class T>
  EMP_HD T penalty(int player, const T& t, const StateOf<G, T>& x) const {
    if constexpr (HasOwnPenalty<G>) {
      return penalty_weight * game.penalty(player, t, x);
    } else if constexpr (num_constraints<G> > 0) {
      const auto gaps = game.gaps(player, t, x);
      T violations = 0;
      for (int k = 0; k < num_constraints<G>; ++k) {
        violations += sigmoid(gaps[k] * (-penalty_sharpness / gap_scales[k]));
      }
      return penalty_weight * violations;
    } else {
      return 0;
    }
  }
};

}  // namespace emp
