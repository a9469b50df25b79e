#pragma once

/// The test starts and their equilibria. No learner uses them.

#include "emp/games/batched.hpp"
#include "eval/evaluator.hpp"
#include "solvers/bvp.hpp"

namespace emp {

using GroundTruth = Solutions;

/// Solves along the stream of `evaluation` until enough starts are collision-free, or its attempts
/// are spent.
GroundTruth solve_stream(const Game& game, const StartSolver& solver,
                         const EvaluationSettings& evaluation);

/// `solve()`, or its result from the user's cache. The key covers `request`, which must name the
/// solver's settings and the starts, as well as the game's settings and its compiled code.
GroundTruth cached_ground_truth(const Game& game, const std::string& request,
                                const std::function<GroundTruth()>& solve);

}  // namespace emp
