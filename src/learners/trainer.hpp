#pragma once

/// The training loop that every learner shares: schedule, optimiser, log, checkpoints and progress.

#include <functional>
#include <string>
#include <vector>

#include "core/progress.hpp"
#include "emp/learners/losses.hpp"
#include "learners/checkpoint.hpp"
#include "learners/clock.hpp"
#include "learners/optimiser.hpp"

namespace emp {

/// Loss terms that are found together.
struct LossGroup {
  struct Term {
    std::string name;
    double weight = 1;
  };

  std::vector<Term> terms;
  /// Each term's errors, summed over its rows: [terms].
  std::function<Tensor(const Batch&)> totals;
  std::function<int64_t(const Batch&, std::size_t term)> count_rows;
};

/// A run of optimiser steps on one objective.
///
/// On a GPU, `refresh`, `batch` and the losses are recorded once and then replayed. So they must
/// take all that varies from the ScheduleClock's tensors, and must never move a number to or from
/// the host.
struct TrainingStage {
  std::string name;
  Schedule schedule;
  std::vector<Mlp> networks;         ///< Those that are trained.
  std::vector<Tensor> variables;     ///< Other tensors that are trained.
  std::vector<Tensor> rate_factors;  ///< See Optimiser.
  std::vector<Tensor> input_maps;    ///< Likewise.
  /// Every other tensor that the stage changes in place, such as a replay buffer, for checkpoints.
  NamedTensors memory;

  /// Makes new data, of the same sizes each time, before every `refresh_every`th step. Optional.
  std::function<Batch()> refresh;
  int refresh_every = 1;

  /// Draws a batch from that data, and runs the networks on it.
  std::function<Batch(const Batch& data)> batch;
  /// In place of `batch`: draws it, and leaves the networks to be run on parts of its rows.
  std::function<Minibatches(const Batch& data)> minibatches;
  LossGroup loss_group;  ///< Optional. Its terms come before `losses`.
  std::vector<LossTerm> losses;

  /// Figures to log beside the losses. Optional.
  std::function<NamedNumbers()> validate;
};

struct TrainerOptions {
  OptimiserOptions optimiser;
  Reduction reduction = Reduction::mean;
  int log_every = 1000;
  bool cuda_graphs = true;
};

class Trainer {
 public:
  /// Rows are added to the checkpoint's log as they come, so it holds what led up to a failure.
  Trainer(const TrainerOptions& options, const at::TensorOptions& tensors, int64_t total_steps,
          Checkpoint& checkpoint);

  /// Takes the steps that the checkpoint does not hold yet.
  /// Throws, with the loss and the step, if a loss is not finite.
  void run(const TrainingStage& stage);

  void record(const std::string& stage, NamedNumbers figures);

  const ScheduleClock& clock() const { return clock_; }

 private:
  void run_steps(const TrainingStage& stage);

  TrainerOptions options_;
  ScheduleClock clock_;
  int64_t step_ = 0;
  int stages_ = 0;
  int64_t log_rows_ = 0;  ///< Those passed so far. After a resume the log has more.
  Progress progress_;
  Checkpoint& checkpoint_;
};

}  // namespace emp
