#pragma once

/// What `saldg_train` trains: SAL-DG, or a reinforcement learner beside it.

#include <optional>

#include "learners/actor.hpp"
#include "learners/off_policy/actor_critic.hpp"
#include "learners/saldg/settings.hpp"
#include "sim/zero_sum/play.hpp"
#include "solvers/free_time/path.hpp"

namespace emp::zero_sum {

struct Task {
  const Game& game;
  Tensor starts;  ///< Feasible and embedded: [N, n].
  bool wants_feedback = false;
  uint64_t seed = 0;
  at::Device device = at::kCPU;

  at::TensorOptions floats() const { return at::TensorOptions(device).dtype(at::kFloat); }
  ActionSets action_sets() const;
};

struct Learned {
  std::vector<Path> paths;  ///< One for each start.
  Strategy feedback;        ///< Empty unless it was wanted, and something converged.
  NamedTensors weights;
};

/// The paper's method: networks for the state and costate, and a final time, that are trained on
/// Pontryagin's conditions. The feedback policy is then fitted to the solutions.
Learned learn(const Task& task, const SaldgSettings& settings, Checkpoint& checkpoint);

/// DDPG or TD3. The paths are those of the two actors' play.
Learned learn(const Task& task, const ReinforcementSettings& settings, Checkpoint& checkpoint);

/// The feedback policy in `Learned::weights`. It is empty if they hold none.
Strategy feedback_of(const Task& task, const SaldgSettings& settings, const NamedTensors& weights);
Strategy feedback_of(const Task& task, const ReinforcementSettings& settings,
                     const NamedTensors& weights);

}  // namespace emp::zero_sum
