#pragma once

#include "emp/config/config.hpp"
#include "emp/eval/evaluation.hpp"
#include "emp/learners/emp/settings.hpp"

namespace emp {

/// Everything that a config describes, typed and checked.
struct Experiment {
  std::string method = "emp";
  std::string profile = "fast";
  int seed = 0;
  std::shared_ptr<const Game> game;
  EmpSettings emp;
  TruthSolver bvp;
  EvaluationSettings evaluation;

  std::string yaml;  ///< Every setting as resolved. Reading it back gives the same experiment.

  /// Throws InputError for any fault in the config, also one in a profile that is not in use.
  static Experiment from(const Config& config);
};

}  // namespace emp
