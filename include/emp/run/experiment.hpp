#pragma once

#include "emp/eval/evaluation.hpp"
#include "emp/learners/emp/settings.hpp"
#include "emp/learners/learner.hpp"
#include "emp/run/choices.hpp"
#include "emp/solvers/ilq.hpp"
#include "emp/solvers/level_set.hpp"

namespace emp {

/// Everything that a general-sum game's config describes, typed and checked.
struct Experiment : RunChoices {
  std::shared_ptr<const Game> game;
  /// EMP's or EHPINN's. For the other methods, only the network's shape and backend are set.
  EmpSettings emp;
  /// Empty for EMP.
  std::function<std::unique_ptr<Learner>(const Setup&)> make_baseline;
  TruthSolver bvp;
  IlqSettings ilq;
  LevelSetSettings level_set;
  EvaluationSettings evaluation;

  /// Throws InputError for any fault in the config, also one in a method or profile that is not in
  /// use, and for a game that `check_game` refuses.
  static Experiment from(const Config& config);
  /// Without `check_game`.
  static Experiment unchecked(const Config& config);

  std::unique_ptr<Learner> make_learner(Checkpoint& checkpoint, at::Device device = at::kCPU) const;
  /// Whether the method learns the worst constraint value still to come.
  bool predicts_safety() const { return method != "eppo" && method != "maddpg"; }
};

}  // namespace emp
