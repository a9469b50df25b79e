#pragma once

/// What can be asked of a zero-sum game, a batch of rows at a time and in double precision.
///
/// A state s has n entries: the game's states, with each periodic one as its sine and cosine. A
/// point is y = (s, λ), and H = L + λ·f. The jet of a result is a row of its value and its 2n
/// derivatives by y. `batched.hpp` asks the same on tensors.

#include "emp/core/views.hpp"

namespace emp::zero_sum {

/// The jets of the controls at which H has its saddle.
struct SaddleControls {
  Rows<const double> points;
  Rows<double> jets;
};

/// The jets of f, -∂H/∂s, H and L, under the controls whose jets are given.
struct PontryaginField {
  Rows<const double> points;
  Rows<const double> control_jets;
  Rows<double> jets;
};

/// H, and then ∂H/∂u.
struct ControlSlopes {
  Rows<const double> points;
  Rows<const double> controls;
  Rows<double> slopes;
};

/// The jets of ψ (`remaining`), of the part of λ - ∇Φ along the terminal set, and of the payoff Φ.
/// All but the last vanish at the end of an extremal.
struct EndConditions {
  Rows<const double> points;
  bool uses_surrogate = false;
  Rows<double> jets;
};

/// Whether the game admits the point (0 or 1), and then its diagnostics.
struct PathChecks {
  Rows<const double> points;
  Rows<const double> controls;
  Rows<double> verdicts;
};

/// The closed form's value, and then its gradient by s. Only scoring may ask for it.
struct ExactValues {
  Rows<const double> states;
  Rows<double> values;
};

/// A position is a state, and then these.
namespace position {
inline constexpr int time = 0;
inline constexpr int cost = 1;
inline constexpr int has_ended = 2;
inline constexpr int extras = 3;
}  // namespace position

/// The positions after the controls are held for `seconds`, or until the game ends.
struct PlayStep {
  Rows<const double> positions;
  Rows<const double> controls;
  double seconds = 0;
  Rows<double> next_positions;
};

/// Each player's reward for a move.
struct Rewards {
  Rows<const double> positions;
  Rows<const double> controls;
  Rows<const double> next_positions;
  double time_limit = 0;
  /// The game's heuristic, or else the change in the payoff, which needs no design.
  bool is_heuristic = false;
  double shaping_share = 0;
  Rows<double> rewards;
};

}  // namespace emp::zero_sum
