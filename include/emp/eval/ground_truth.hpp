#pragma once

/// The test starts and their equilibria. No learner uses them.

#include "emp/games/batched.hpp"
#include "emp/solvers/bvp.hpp"

namespace emp {

using GroundTruth = Solutions;

/// Starts `first` to `first + count` of the test stream. It depends on no seed, and shares no
/// numbers with training or validation.
Tensor test_starts(const GameInfo& info, int64_t count, int64_t first = 0);

/// Solves along the test stream until `wanted` starts are collision-free, or `max_attempts` are
/// spent.
GroundTruth solve_test_stream(const Game& game, const BvpSettings& settings, int64_t wanted,
                              int64_t max_attempts);

/// `solve()`, or its result from the user's cache. The key covers `request`, which must name the
/// solver's settings and the starts, as well as the game's settings and its compiled code.
GroundTruth cached_ground_truth(const Game& game, const std::string& request,
                                const std::function<GroundTruth()>& solve);

}  // namespace emp
