#pragma once

#include <vector>

#include "emp/core/tensors.hpp"

namespace emp {

/// LibTorch's fused Adam, with its rate and step count in tensors. `torch::optim::Adam` keeps them
/// on the host, where the replay of a CUDA graph would freeze them.
class Adam {
 public:
  Adam(std::vector<Tensor> parameters, double beta2);

  void step(const std::vector<Tensor>& gradients, const Tensor& learning_rate);

 private:
  std::vector<Tensor> parameters_;
  std::vector<Tensor> means_;
  std::vector<Tensor> squares_;
  Tensor count_;
  double beta2_;
};

}  // namespace emp
