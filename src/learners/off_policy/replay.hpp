#pragma once

#include "emp/core/tensor_file.hpp"
#include "learners/sampling.hpp"

namespace emp {

/// The latest rows of experience. Its count is on the device, so a step can be captured.
class ReplayBuffer {
 public:
  ReplayBuffer(int64_t capacity, int64_t columns, const RandomStream& random,
               const at::TensorOptions& options);

  void add(const Tensor& rows) const;
  /// Uniform rows, with replacement.
  Tensor draw(int64_t count, const Tensor& step) const;

  /// The number of rows ever added.
  const Tensor& added() const { return added_; }
  NamedTensors memory() const { return {{"replay.rows", rows_}, {"replay.added", added_}}; }

 private:
  Tensor rows_;
  Tensor added_;
  RandomStream random_;
};

}  // namespace emp
