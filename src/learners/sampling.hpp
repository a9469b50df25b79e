#pragma once

/// Random draws inside a training step. Each depends on its stream and on the step count, which is
/// a tensor on the device.

#include "emp/core/box.hpp"
#include "emp/core/tensors.hpp"
#include "learners/sampling_kernels.hpp"

namespace emp {

class BoxSampler {
 public:
  BoxSampler(const Box& box, const RandomStream& random, const at::TensorOptions& options);

  /// Uniform points: [count, size].
  Tensor draw(int64_t count, const Tensor& step) const;

  /// The kernel that fills `points` so.
  template <class T>
  Draw<T> into(const Tensor& points, const Tensor& step) const {
    return {.random = random_,
            .step = step.data_ptr<int64_t>(),
            .size = static_cast<int>(bounds_.size(1)),
            .bounds = rows_of<const T>(bounds_),
            .points = rows_of<T>(points)};
  }

 private:
  Tensor bounds_;
  RandomStream random_;
};

class NormalSampler {
 public:
  NormalSampler(int64_t size, const RandomStream& random, const at::TensorOptions& options);

  /// Standard normal numbers: [count, size].
  Tensor draw(int64_t count, const Tensor& step) const;

 private:
  BoxSampler uniform_;
};

/// `count` uniform integers below `end`.
Tensor draw_indices(int64_t count, int64_t end, const RandomStream& random, const Tensor& step);

}  // namespace emp
