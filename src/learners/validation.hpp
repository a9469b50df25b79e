#pragma once

#include "emp/sim/simulator.hpp"
#include "learners/training_log.hpp"

namespace emp {

/// A controller's self-play from validation starts. No ground truth is involved.
struct SelfPlay {
  Trajectories played;
  OutcomeTensors periods;
  int64_t collisions = 0;
  double cost = 0;  ///< The mean over starts of the summed cost, with the full penalty.

  SelfPlay(const Game& game, Trajectories plays);

  NamedNumbers figures() const;
};

/// The figures of a policy's self-play from 512 validation starts.
NamedNumbers validate(const Game& game, const Policy& policy, const TimeGrid& grid,
                      const at::TensorOptions& options);

}  // namespace emp
