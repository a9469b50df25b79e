#pragma once

#include "nets/mlp.hpp"

namespace emp {

/// A network with several outputs. Each output has an Mlp of its own, and so the fused kernels.
class MultiMlp {
 public:
  MultiMlp(int64_t outputs, const MlpShape& shape, Backend backend, const RandomStream& random,
           const at::TensorOptions& options);

  /// [N, outputs, 1 + inputs] from [N, inputs].
  Tensor jets(const Tensor& inputs) const;
  /// [N, outputs].
  Tensor values(const Tensor& inputs) const;

  /// See Mlp::frozen.
  MultiMlp frozen() const;
  const std::vector<Mlp>& heads() const { return heads_; }

 private:
  std::vector<Mlp> heads_;
};

/// The lists, one after another.
std::vector<Mlp> join(std::initializer_list<std::vector<Mlp>> lists);

}  // namespace emp
