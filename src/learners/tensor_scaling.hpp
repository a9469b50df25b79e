#pragma once

#include "emp/runtime/scaling.hpp"
#include "learners/encoder.hpp"

namespace emp {

/// The passes of `scaling.hpp` at given points. It owns what it reads, so that autograd can keep a
/// copy.
struct TensorScaling {
  States at;
  Encoder encoder;
  double scale = 1;
  double scale_rate = 0;
  Tensor own_features = encoder.own_features(at);

  /// [P N, inputs].
  Tensor encode() const;
  Tensor zero_jets() const;

  // These two are linear and each other's transpose, so each is the other's derivative.
  Tensor add_jets(const Tensor& network_jets, Tensor base) const;
  Tensor pull_back(const Tensor& by_jets) const;

  void run(ScalingPass pass, const Tensor& source, const Tensor& target) const;
};

}  // namespace emp
