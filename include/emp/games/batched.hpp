#pragma once

/// A game's queries on tensors, in their precision and on their device. No autograd flows through
/// them. Shapes use N for rows, P for players, and x and u for the joint sizes.

#include "emp/core/tensors.hpp"
#include "emp/games/game.hpp"

namespace emp {

/// A batch of points of the game's space-time.
struct States {
  Tensor times;   ///< [N]
  Tensor values;  ///< [N, x]

  int64_t size() const { return values.size(0); }
  States to(const at::TensorOptions& options) const {
    return {times.to(options), values.to(options)};
  }
};

/// [N, u], from costates [P, N, x] and, if defined, `safety_jets` jets. See OptimalControls.
Tensor optimal_controls(const Game& game, const States& at, const Tensor& costates,
                        const Tensor& safety_jets = {}, double threshold = 0);

/// The controls that cost least: [N, u].
Tensor idle_controls(const Game& game, const States& at);

struct RateTensors {
  Tensor dynamics;       ///< f: [N, x]
  Tensor running_costs;  ///< l: [P, N]
  Tensor penalties;      ///< P: [P, N]
};
RateTensors rates(const Game& game, const States& at, const Tensor& controls);

/// c: [P, N].
Tensor constraints(const Game& game, const States& at);

/// The jets of c, with ∂/∂t left at zero: [P, N, 2 + x].
Tensor constraint_jets(const Game& game, const States& at);

/// The jets of each player's least gap: [P, N, 2 + x].
Tensor gap_jets(const Game& game, const States& at);

/// The jets of g: [P, N, 2 + x].
Tensor terminal_costs(const Game& game, const Tensor& states);

/// Writes the states after one control period into `next_states`.
void advance(const Game& game, const States& at, const Tensor& controls,
             const ControlPeriod& control_period, const Tensor& next_states);

struct OutcomeTensors {
  Tensor values;     ///< [N, outcome_size], in the order of OutcomeLayout.
  Tensor jacobians;  ///< [N, differentiated × directions], or undefined.
};
OutcomeTensors outcomes(const Game& game, const States& at, const Tensor& controls,
                        const ControlPeriod& control_period, Derivatives derivatives,
                        bool penalty_rises_inside = false);

/// [N, entries], of the running costs, or of the terminal costs without `controls`. `entries` is
/// the game's `curved_entries`, with the type and device of the states.
Tensor curvatures(const Game& game, const States& at, const Tensor& controls,
                  const Tensor& entries);

/// Writes `ControlSlopes` into the first N rows of `slopes`: [P, N or more, most controls, 2 + x].
void write_control_slopes(const Game& game, const States& at, const Tensor& controls,
                          const Tensor& slopes);

/// Each of the game's own features as its value and then its gradient: [P, N, features × (1 + x)].
Tensor own_features(const Game& game, const Tensor& states);

/// Each player's least gaps while `controls` are held: [P, N, constraints].
Tensor least_gaps(const Game& game, const States& at, const Tensor& controls,
                  const ControlPeriod& control_period);

/// Each constraint's gap, the least of the players': [N, constraints].
Tensor gaps(const Game& game, const States& at);

/// `states` [..., x] moved toward the centre of the starts, by a shift that a receding game does
/// not notice. It is `states` for any other game.
class Recentring {
 public:
  Recentring(const GameInfo& info, const at::TensorOptions& options);
  Tensor operator()(const Tensor& states) const;

 private:
  Tensor centre_;
  Tensor projection_;
};

/// The player that sets each control, and whether it is `player`: [u], on the CPU.
Tensor control_owners(const Signature& info);
Tensor owned_controls(const Signature& info, int player);

/// Points of equal size as doubles, one a row.
Tensor stack_points(const std::vector<std::vector<double>>& points);

/// Points `first` to `first + count` of a uniform sample of the box, as doubles: [count, size].
Tensor sample_box(const Box& box, const RandomStream& random, int64_t count, int64_t first = 0);

}  // namespace emp
