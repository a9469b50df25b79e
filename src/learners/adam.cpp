#include "emp/learners/adam.hpp"

#include <utility>

#include <ATen/ops/_fused_adam.h>
#include <ATen/ops/zeros.h>
#include <ATen/ops/zeros_like.h>

namespace emp {

Adam::Adam(std::vector<Tensor> parameters, double beta2)
    : parameters_(std::move(parameters)),
      count_(at::zeros({}, parameters_.front().options().dtype(at::kFloat))),
      beta2_(beta2) {
  for (const Tensor& parameter : parameters_) {
    means_.push_back(at::zeros_like(parameter));
    squares_.push_back(at::zeros_like(parameter));
  }
}

void Adam::step(const std::vector<Tensor>& gradients, const Tensor& learning_rate) {
  const c10::NoGradGuard no_autograd;
  count_.add_(1);
  at::_fused_adam_(parameters_, gradients, means_, squares_, {},
                   std::vector(parameters_.size(), count_), learning_rate,
                   /*beta1=*/0.9, beta2_, /*weight_decay=*/0, /*eps=*/1e-8, /*amsgrad=*/false,
                   /*maximize=*/false);
}

}  // namespace emp
