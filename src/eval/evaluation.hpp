#pragma once

/// Scores a policy. `docs/evaluation.md` defines each figure.

#include "eval/evaluator.hpp"
#include "eval/ground_truth.hpp"
#include "solvers/level_set.hpp"

namespace emp {

/// The ground truth's solver, with its settings as text for the cache's key.
struct TruthSolver {
  std::string key;
  std::shared_ptr<const StartSolver> solver;
  std::string name;
};

/// The starts that a policy is played from.
struct TestSet {
  Tensor starts;  ///< [N, x]
  Tensor
      is_scored;  ///< [N]. The test stream sets aside starts whose ground truth collides or failed.
  std::optional<GroundTruth> truth;
  int64_t improved = 0;  ///< Starts whose ground truth came from a play that beat the solver.
};

/// The test stream, or else all of `own_starts`.
TestSet make_test_set(const Game& game, const EvaluationSettings& settings,
                      const TruthSolver& solver, const Tensor& own_starts = {});

/// Where the network's play is cheaper than the ground truth, or safe where that is not, the solver
/// begins again from that play, and its result takes the place if it is better. The starts that are
/// scored stay the same.
void improve_ground_truth(TestSet& tests, const Evaluator& evaluator, const StartSolver& solver);

struct Evaluation {
  Json metrics;
  Tensor numbers;                ///< Of the scored starts: their rows in the test set.
  Trajectories played;           ///< By the chosen controller, from the scored starts.
  Totals totals;                 ///< Of those plays, with the constraints of the run's own seats.
  Tensor is_avoidable;           ///< Whether a play collided, and need not have.
  Policy::Prediction predicted;  ///< At their starts.
  Tensor safety_values;          ///< Likewise, for a run or a filter of the method reach.
  std::optional<LevelSet> grid;  ///< The ground truth of those.
};

/// Plays both controllers under `conditions`, and in self-play too if that differs.
Evaluation evaluate(const Evaluator& evaluator, const TestSet& tests,
                    const PlayConditions& conditions = {});

}  // namespace emp
