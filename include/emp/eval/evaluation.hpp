#pragma once

/// Scores a policy. `docs/evaluation.md` defines each figure.

#include "emp/eval/evaluator.hpp"
#include "emp/eval/ground_truth.hpp"

namespace emp {

/// The ground truth's solver, with its settings as text for the cache's key.
struct TruthSolver {
  BvpSettings settings;
  std::string key;
};

/// The starts that a policy is played from.
struct TestSet {
  Tensor starts;  ///< [N, x]
  Tensor
      is_scored;  ///< [N]. The test stream sets aside starts whose ground truth collides or failed.
  std::optional<GroundTruth> truth;
};

/// The test stream, or else all of `own_starts`.
TestSet make_test_set(const Game& game, const EvaluationSettings& settings,
                      const TruthSolver& solver, const Tensor& own_starts = {});

struct Evaluation {
  Json metrics;
  Tensor numbers;                ///< Of the scored starts: their rows in the test set.
  Trajectories played;           ///< By the chosen controller, from the scored starts.
  Totals totals;                 ///< Of those plays, with the constraints of the run's own seats.
  Tensor is_avoidable;           ///< Whether a play collided, and need not have.
  Policy::Prediction predicted;  ///< At their starts.
};

/// Plays both controllers under `conditions`, and in self-play too if that differs.
Evaluation evaluate(const Evaluator& evaluator, const TestSet& tests,
                    const PlayConditions& conditions = {});

}  // namespace emp
