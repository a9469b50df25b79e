#pragma once

#include "learners/saldg/learner.hpp"
#include "learners/sampling.hpp"

namespace emp::zero_sum {

/// The paper's U₁ and U₂: each player's control as a function of (s, λ), trained on the
/// Hamiltonian alone (its Eq. 9).
class ControlNetworks {
 public:
  ControlNetworks(const Task& task, const SaldgSettings& settings);

  /// On the game's domain, and a box of costates around those of the first guesses.
  void pretrain(Trainer& trainer) const;
  /// Near `points` [N, 2n], with noise of that share of the box and of the costate's length.
  void refit(const Tensor& points, double noise, Trainer& trainer) const;

  /// With the weights as they are now.
  ControlLaw law() const;
  NamedTensors weights() const;

 private:
  void train(TrainingStage stage, const std::function<Tensor()>& draw_points,
             Trainer& trainer) const;

  const Task& task_;
  const SaldgSettings& settings_;
  RandomStream random_;
  Box box_;
  UnitScale inputs_;
  UnitScale controls_;
  Actors actors_;
};

}  // namespace emp::zero_sum
