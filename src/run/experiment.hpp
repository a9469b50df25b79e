#pragma once

#include "eval/evaluation.hpp"
#include "learners/method.hpp"
#include "run/choices.hpp"
#include "solvers/ilq.hpp"
#include "solvers/level_set.hpp"

namespace emp {

/// Everything that a general-sum game's config describes, typed and checked.
struct Experiment : RunChoices {
  std::shared_ptr<const Game> game;
  Method learning;
  BvpSettings bvp;
  IlqSettings ilq;
  LevelSetSettings level_set;
  TruthSolver truth;
  EvaluationSettings evaluation;
  std::filesystem::path origin;  ///< The run whose weights the training begins with, if any.

  /// Throws InputError for any fault in the config, also one in a method or profile that is not in
  /// use, and for a game that `check_game` refuses.
  static Experiment from(const Config& config);
  /// Without `check_game`.
  static Experiment unchecked(const Config& config);

  /// Refuses settings that are each in range, but cannot be run together.
  void check_limits(const Binder& bind) const;

  std::unique_ptr<Learner> make_learner(Checkpoint& checkpoint, at::Device device = at::kCPU) const;
};

}  // namespace emp
