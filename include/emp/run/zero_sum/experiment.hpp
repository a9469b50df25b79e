#pragma once

#include "emp/eval/zero_sum/scores.hpp"
#include "emp/learners/saldg/learner.hpp"
#include "emp/run/choices.hpp"

namespace emp::zero_sum {

inline constexpr int max_starts = 20'000;

/// Everything that a zero-sum game's config describes, typed and checked.
struct Experiment : RunChoices {
  std::shared_ptr<const Game> game;
  int sample = 0;  ///< The number of random starts to solve from. With 0 it is `game.start`.
  SaldgSettings saldg;
  ReinforcementSettings reinforcement;
  BvpSettings bvp;
  EvaluationSettings evaluation;

  /// Throws InputError for any fault in the config or the game.
  static Experiment from(const Config& config);

  /// `game.start` or the sample, as the game's own states.
  Tensor starts() const;
  /// Runs the method.
  Learned learn(const Task& task, Checkpoint& checkpoint) const;
};

}  // namespace emp::zero_sum
