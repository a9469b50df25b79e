#pragma once

#include "eval/zero_sum/scores.hpp"
#include "learners/saldg/learner.hpp"
#include "run/choices.hpp"

namespace emp::zero_sum {

inline constexpr int max_starts = 20'000;

/// A method for zero-sum games, with its settings bound.
struct Method {
  std::function<Learned(const Task&, Checkpoint&)> learn;
  /// The feedback policy in the weights that `learn` gave. It is empty if they hold none.
  std::function<Strategy(const Task&, const NamedTensors&)> feedback;
  CommonSettings common;
  bool solves_paths = true;  ///< Or else it plays them.
  bool is_ground_truth = false;
};

/// Everything that a zero-sum game's config describes, typed and checked.
struct Experiment : RunChoices {
  std::shared_ptr<const Game> game;
  int sample = 0;  ///< The number of random starts to solve from. With 0 it is `game.start`.
  Method learning;
  BvpSettings bvp;
  EvaluationSettings evaluation;

  /// Throws InputError for any fault in the config or the game.
  static Experiment from(const Config& config);

  /// `game.start` or the sample, as the game's own states.
  Tensor starts() const;
};

}  // namespace emp::zero_sum
