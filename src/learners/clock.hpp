#pragma once

#include "emp/core/tensors.hpp"

namespace emp {

/// What changes from step to step within a stage of training.
struct Schedule {
  int steps = 0;
  double learning_rate = 1e-3;  ///< It falls linearly to `final_learning_rate`.
  double final_learning_rate = 0;
  int warmup_steps = 0;
  int window_steps = 0;  ///< The curriculum's time window grows to the horizon over these steps.
  double first_penalty = 1;  ///< P rises geometrically from this share of its size...
  int penalty_steps = 0;     ///< ...over these steps.
};

/// The schedule's current values. They live in tensors that are updated in place, so a step never
/// reads a changing number from the host and can be replayed as a CUDA graph.
class ScheduleClock {
 public:
  explicit ScheduleClock(const at::TensorOptions& options);

  void start(const Schedule& schedule);
  /// Moves on by that many steps, which the schedule must still have. `figures` first go to the
  /// present step's row of `log`.
  void tick(int steps = 1, const Tensor& figures = {}, const Tensor& log = {});

  Tensor learning_rate() const { return now_[0][0]; }
  Tensor window() const { return now_[0][1]; }  ///< As a share of the horizon, back from its end.
  Tensor penalty_share() const { return now_[0][2]; }
  Tensor step() const { return steps_.slice(0, 1); }  ///< Over all stages. It keys random draws.

 private:
  Tensor table_;
  Tensor now_;
  Tensor steps_;  ///< In the stage, and over all stages.
};

}  // namespace emp
