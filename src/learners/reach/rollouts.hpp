#pragma once

#include "emp/sim/simulator.hpp"
#include "learners/reach/guard.hpp"
#include "learners/sampling.hpp"

namespace emp {

/// Plays of a guard's saddle controls, labelled with the least gap that each then meets.
///
/// Half of them begin at the game's starts, and half anywhere in its domain at any time. The
/// Hamilton-Jacobi residual is no loss here: it drags the values down behind the opponent's kinks.
class SaddleSampler {
 public:
  SaddleSampler(std::shared_ptr<const Game> game, const ReachSettings& settings,
                const RandomStream& random, const ScheduleClock& clock);

  /// Rows of a time, a state and the label's jet: [rows, 1 + x + 2 + x].
  Tensor sample(const Guard& guard) const;

 private:
  Tensor play(const Guard& guard, const Tensor& starts, const Tensor& lengths,
              const Tensor& places) const;

  std::shared_ptr<const Game> game_;
  TimeGrid grid_;
  int trajectories_;
  BoxSampler starts_;
  BoxSampler domain_;
  BoxSampler shares_;
  Tensor step_;
  Tensor window_;
};

}  // namespace emp
