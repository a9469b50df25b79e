#pragma once

#include "run/opponent_option.hpp"

namespace emp {

/// A policy's whole evaluation under an experiment's settings. It refers to both.
struct Scoring {
  /// Without `own_starts` it plays those of the experiment's stream.
  Scoring(const Experiment& experiment, const Policy& policy, const Tensor& own_starts,
          const Conditions& conditions);

  Evaluator evaluator;
  TestSet tests;
  Evaluation evaluation;
};

}  // namespace emp
