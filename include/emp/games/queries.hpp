#pragma once

/// What can be asked of a game, a batch of rows at a time. Each query is plain data: views of its
/// inputs, and then of its outputs. `batched.hpp` asks the same on tensors.

#include <algorithm>
#include <cmath>

#include "emp/core/views.hpp"

namespace emp {

/// A jet is a function's value with its first derivatives, as one row: V, ∂V/∂t, ∇ₓV.
namespace jet {
inline constexpr int value = 0;
inline constexpr int time = 1;
inline constexpr int gradient = 2;
}  // namespace jet

template <class T>
struct Points {
  Rows<const T> times;
  Rows<const T> states;
};

/// Each player's control that minimises costate·f + l. Where the value of the player's
/// `safety_jets` jet is above `threshold`, it minimises that jet's gradient times f instead.
template <class T>
struct OptimalControls {
  Points<T> at;
  PlayerRows<const T> costates;     ///< If null, every player takes the other way.
  PlayerRows<const T> safety_jets;  ///< May be null.
  T threshold = 0;
  Rows<T> controls;
};

/// The dynamics f, and each player's running cost l and penalty P.
template <class T>
struct Rates {
  Points<T> at;
  Rows<const T> controls;
  Rows<T> dynamics;
  PlayerRows<T> running_costs;
  PlayerRows<T> penalties;
};

/// Each player's constraint function c.
template <class T>
struct Constraints {
  Points<T> at;
  PlayerRows<T> values;
};

/// The jet of each player's least gap.
template <class T>
struct GapJets {
  Points<T> at;
  PlayerRows<T> jets;
};

/// The jet of each player's terminal cost g.
template <class T>
struct TerminalCosts {
  Rows<const T> states;
  PlayerRows<T> jets;
};

/// One control period: the controls are held while the midpoint rule takes `substeps` steps.
struct ControlPeriod {
  double duration = 0;
  int substeps = 1;
};

/// The fewest equal pieces of `whole` that are no longer than `longest`, up to rounding.
inline int count_pieces(double whole, double longest) {
  return std::max(1, static_cast<int>(std::ceil(whole / longest - 1e-9)));
}

/// The states at the end of a control period.
template <class T>
struct Advance {
  Points<T> at;
  Rows<const T> controls;
  ControlPeriod control_period;
  Rows<T> next_states;
};

/// Where each result of a control period stands in its row. The next state comes first.
struct OutcomeLayout {
  int states = 0;
  int players = 0;
  int terms = 0;  ///< Of each player's penalty, if they are given apart too.

  EMP_HD constexpr int running_cost(int player) const { return states + player; }
  EMP_HD constexpr int penalty(int player) const { return running_cost(players) + player; }
  EMP_HD constexpr int worst_constraint(int player) const { return penalty(players) + player; }
  EMP_HD constexpr int penalty_term(int player, int term) const {
    return worst_constraint(players) + player * terms + term;
  }
  EMP_HD constexpr int size() const { return penalty_term(players, 0); }
};

/// With derivatives by the controls, the penalties' terms are among the outcomes.
enum class Derivatives : std::uint8_t { none, by_states, by_states_and_controls };

/// Everything that happens in a control period, and its row-major Jacobian if that is asked for.
template <class T>
struct Outcomes {
  Points<T> at;
  Rows<const T> controls;
  ControlPeriod control_period;
  Derivatives derivatives = Derivatives::none;
  Rows<T> values;
  Rows<T> jacobians;
  /// If false, the worst constraints are not found, and have no meaning.
  bool watches_constraints = true;
  /// The default penalty is flat inside a violation, and so shows no way out. With this it goes on
  /// along its tangent there, which changes no safe play.
  bool penalty_rises_inside = false;
};

/// An entry of a player's Hessian by z = (x, u) is named by these three numbers.
namespace hessian_entry {
inline constexpr int player = 0;
inline constexpr int row = 1;
inline constexpr int column = 2;
inline constexpr int size = 3;
}  // namespace hessian_entry

/// Chosen second derivatives of the running costs, or of the terminal costs if `controls` is null.
/// Costs have few that are not zero, so this is far cheaper than whole Hessians.
template <class T>
struct Curvatures {
  Points<T> at;
  Rows<const T> controls;
  const T* entries = nullptr;
  int count = 0;
  Rows<T> values;
};

/// For each of a player's controls, a jet's worth of numbers: ∂l/∂u as its value, and ∂f/∂u as its
/// gradient. The time's slot is not written.
template <class T>
struct ControlSlopes {
  Points<T> at;
  Rows<const T> controls;
  PlayerRows<T> values;
};

/// Each of the game's own features as its value and then its gradient, for each player.
template <class T>
struct Features {
  Rows<const T> states;
  PlayerRows<T> values;
};

/// How far above the true least gap the one that is found may lie, in the gap's scale.
inline constexpr double gap_tolerance = 1e-6;

/// Each player's least gaps over a control period, between the integration's steps too.
template <class T>
struct LeastGaps {
  Points<T> at;
  Rows<const T> controls;
  ControlPeriod control_period;
  PlayerRows<T> gaps;
  T ceiling = INFINITY;  ///< A least gap that lies above it may be found too high.
};

/// Derivatives at one point by z = (x, u), for solvers on the CPU. Matrices are row-major, and
/// H_i = q_i·f + l_i + P_i is player i's Hamiltonian.
struct Expansion {
  double time = 0;
  const double* state = nullptr;
  const double* controls = nullptr;
  const double* costates = nullptr;  ///< [players, x]

  double* dynamics = nullptr;   ///< [x]
  double* jacobian = nullptr;   ///< [x, z]
  double* costs = nullptr;      ///< l + P: [players]
  double* gradients = nullptr;  ///< Of H: [players, z]
  double* hessians = nullptr;   ///< Of H: [players, z, z]. Null skips them.
};

}  // namespace emp
