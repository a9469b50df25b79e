#pragma once

#include "emp/runtime/scaling.hpp"
#include "learners/encoder.hpp"

namespace emp {

/// The passes of `scaling.hpp` at given points, for one or two functions that share their inputs.
/// It owns what it reads, so that autograd can keep a copy.
struct TensorScaling {
  struct Scale {
    double at_start = 1;
    double rate = 0;
  };

  States at;
  Encoder encoder;
  std::vector<Scale> scales;  ///< Of each function.
  Tensor own_features = encoder.own_features(at);

  /// [P N, inputs].
  Tensor encode() const;

  // These two are linear and each other's transpose, so each is the other's derivative. An
  // undefined tensor stands for zeros.
  std::vector<Tensor> add_jets(const Tensor& network_jets, std::vector<Tensor> bases) const;
  Tensor pull_back(std::vector<Tensor> by_jets) const;

  /// Allocates the jets that are undefined.
  void run(ScalingPass pass, const Tensor& mlp, std::span<Tensor> jets) const;
};

}  // namespace emp
