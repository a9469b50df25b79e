#pragma once

#include <memory>

#include "emp/core/json.hpp"
#include "emp/sim/controller.hpp"
#include "learners/checkpoint.hpp"
#include "learners/model_tensors.hpp"

namespace emp {

class StartSolver;

/// What every learner is built from, beside its settings.
struct Setup {
  std::shared_ptr<const Game> game;
  Checkpoint& checkpoint;  ///< It must outlive the learner.
  uint64_t seed = 0;
  at::Device device = at::kCPU;
  /// For the learners that fit solved starts.
  std::shared_ptr<const StartSolver> solver;
  /// Whether the networks will be given a finished run's weights, which need no easing in.
  bool is_continued = false;

  at::TensorOptions floats() const { return at::TensorOptions(device).dtype(at::kFloat); }
  RandomStream random(Purpose purpose) const { return RandomStream(purpose, seed); }
};

/// A method for general-sum games, with its networks.
class Learner {
 public:
  virtual ~Learner() = default;

  virtual void train() = 0;
  /// It plays the networks as they are now, and may outlive the learner.
  virtual std::shared_ptr<const Policy> policy() const = 0;
  virtual ModelTensors tensors() const = 0;
  /// The training's own figures, for `metrics.json`.
  virtual Json summary() const { return Json::object(); }
};

}  // namespace emp
