#pragma once

/// A zero-sum game's queries on tensors of doubles, on their device. No autograd flows through
/// them. Shapes use N for rows, n for the embedded state, u for the controls, and j for the 1 + 2n
/// entries of a jet. See `queries.hpp`.

#include "emp/core/tensors.hpp"
#include "emp/games/zero_sum/game.hpp"

namespace emp::zero_sum {

/// [N, u, j] from points [N, 2n].
Tensor saddle_controls(const Game& game, const Tensor& points);
/// [N, 2n + 2, j].
Tensor field(const Game& game, const Tensor& points, const Tensor& control_jets);
/// [N, 1 + u].
Tensor control_slopes(const Game& game, const Tensor& points, const Tensor& controls);
/// [N, n + 2, j].
Tensor ends(const Game& game, const Tensor& points, bool uses_surrogate = false);
/// [N, 1 + diagnostics].
Tensor verdicts(const Game& game, const Tensor& points, const Tensor& controls);
/// [N, 1 + n].
Tensor exact_values(const Game& game, const Tensor& states);
/// [N, n + 3], from positions of that shape.
Tensor moves(const Game& game, const Tensor& positions, const Tensor& controls, double seconds);

/// The values [..., results] of jets [..., results, j].
inline Tensor values_of(const Tensor& jets) { return jets.select(-1, 0); }
/// States [N, n] as points with no costate, or as positions at time 0.
Tensor as_points(const Tensor& states);
Tensor as_positions(const Tensor& states);

/// The game's own states [..., states] with each angle as its sine and cosine, and back.
Tensor embed(const GameInfo& info, const Tensor& own_states);
Tensor own_states(const GameInfo& info, const Tensor& states);
/// A box that holds the embedded domain.
Box embedded_domain(const GameInfo& info);

/// The first `count` starts of a uniform sample of `game.starts` that the game does not refuse, as
/// its own states. Throws InputError if it refuses nearly all.
Tensor feasible_starts(const Game& game, const RandomStream& random, int64_t count);

/// The nearest controls of that set, which is [-1, 1] for a box.
Tensor project(ControlSet set, const Tensor& controls);
/// The same for both players' controls, within the game's bounds.
Tensor project(const GameInfo& info, const Tensor& controls);

/// Refuses, with an InputError, a game that is not finite on its domain, or whose derived controls
/// lose to a brute-force search.
void check_game(const Game& game);

}  // namespace emp::zero_sum
