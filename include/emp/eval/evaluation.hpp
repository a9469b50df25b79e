#pragma once

/// Scores a policy. `docs/evaluation.md` defines each figure.

#include <nlohmann/json.hpp>

#include "emp/eval/ground_truth.hpp"
#include "emp/sim/simulator.hpp"

namespace emp {

using Json = nlohmann::ordered_json;

struct EvaluationSettings {
  int starts = 600;
  int attempts_per_start = 4;
  double control_period = 0.02;
  double integration_step = 0.0025;
  bool ground_truth = true;

  void parameters(const Binder& bind);
};

/// The starts that a policy is played from.
struct TestSet {
  Tensor starts;  ///< [N, x]
  Tensor
      is_scored;  ///< [N]. The test stream sets aside starts whose ground truth collides or failed.
  std::optional<GroundTruth> truth;
};

/// The test stream, or else all of `own_starts`. `solver_key` is the solver's settings as text.
TestSet make_test_set(const Game& game, const EvaluationSettings& settings,
                      const BvpSettings& solver, const std::string& solver_key,
                      const Tensor& own_starts = {});

struct Evaluation {
  Json metrics;
  Trajectories played;  ///< From the scored starts.
};

Evaluation evaluate(const Game& game, const Policy& policy, const TestSet& tests,
                    const EvaluationSettings& settings);

}  // namespace emp
