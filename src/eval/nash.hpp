#pragma once

/// The Nash check: what a player could gain by changing its own controls alone.
///
/// The search is a descent from the controls that were played, so each gain is one that can really
/// be had, and a lower bound on the best.

#include "emp/solvers/solutions.hpp"
#include "eval/evaluator.hpp"

namespace emp {

/// The least cost [N] that `player` finds from the starts of `played`. The other player follows
/// `reaction`, or its recorded controls if that is null.
Tensor best_response_costs(const Game& game, const Trajectories& played, int player,
                           const Controller* reaction);

/// Each player's gain as a share of its cost: [P, N].
Tensor best_response_gains(const Game& game, const Trajectories& played,
                           const Controller* reaction);

/// What the players of the network alone could gain together, each in the sense of the game's
/// equilibrium, as a share of their costs. It takes the first few of `starts`, and about a second.
Json brief_nash_check(const Evaluator& evaluator, const Tensor& starts);

/// The same for open-loop solutions, which meet Pontryagin's conditions at a saddle too. It is null
/// if none is free of collisions.
Json brief_nash_check(const Game& game, const EvaluationSettings& settings,
                      const Solutions& solutions);

/// The gains of both controllers in self-play from `starts`, and of the ground truth if its sampled
/// controls [N, S, u] are defined.
Json nash_check(const Evaluator& evaluator, const Tensor& starts, const Tensor& true_controls);

}  // namespace emp
