#include "emp/learners/optimiser.hpp"

#include <ATen/TensorOperators.h>
#include <ATen/ops/_fused_adam.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/zeros.h>
#include <ATen/ops/zeros_like.h>

namespace emp {
namespace {

constexpr double beta1 = 0.9;

/// A view of the square matrices in a flat vector: [depth - 1, width, width].
Tensor hidden_matrices(const MlpShape& shape, const Tensor& flat) {
  return flat.as_strided({shape.depth - 1, shape.width, shape.width},
                         {shape.weights(2) - shape.weights(1), shape.width, 1},
                         flat.storage_offset() + shape.weights(1));
}

/// Drives each matrix's singular values to about 1, by Jordan's quintic Newton-Schulz iteration.
Tensor orthogonalise(const Tensor& matrices) {
  Tensor x = matrices / (matrices.square().sum({1, 2}, true).sqrt() + 1e-20);
  for (int iteration = 0; iteration < 4; ++iteration) {
    const Tensor gram = x.bmm(x.mT());
    x = x.baddbmm(gram.baddbmm(gram, gram, -4.7750, 2.0315), x, 3.4445);
  }
  return x;
}

}  // namespace

Optimiser::Optimiser(const std::vector<Mlp>& networks, const OptimiserOptions& options)
    : options_(options), shape_(networks.front().shape()) {
  for (const Mlp& network : networks) {
    TORCH_CHECK(network.shape().width == shape_.width &&
                    network.parameters().sizes() == networks.front().parameters().sizes(),
                "an optimiser's networks must have one shape");
    parameters_.push_back(network.parameters());
    means_.push_back(at::zeros_like(parameters_.back()));
    squares_.push_back(at::zeros_like(parameters_.back()));
  }
  count_ = at::zeros({}, means_.front().options().dtype(at::kFloat));
  if (options.kind == OptimiserKind::muon && shape_.depth > 1) {
    momentum_ = at::zeros({std::ssize(networks) * (shape_.depth - 1), shape_.width, shape_.width},
                          means_.front().options());
  }
}

void Optimiser::step(const std::vector<Tensor>& gradients, const Tensor& learning_rate) {
  const c10::NoGradGuard no_autograd;
  if (momentum_.defined()) step_muon(gradients, learning_rate);
  count_.add_(1);
  at::_fused_adam_(parameters_, gradients, means_, squares_, {},
                   std::vector(parameters_.size(), count_), learning_rate, beta1, options_.beta2,
                   /*weight_decay=*/0, /*eps=*/1e-8, /*amsgrad=*/false, /*maximize=*/false);
}

void Optimiser::step_muon(const std::vector<Tensor>& gradients, const Tensor& learning_rate) {
  std::vector<Tensor> matrices;
  matrices.reserve(gradients.size());
  for (const Tensor& gradient : gradients) matrices.push_back(hidden_matrices(shape_, gradient));
  const Tensor all = at::cat(matrices);
  momentum_.lerp_(all, 1 - beta1);
  const std::vector<Tensor> steps =
      orthogonalise(all.lerp(momentum_, beta1)).split(shape_.depth - 1);
  for (std::size_t i = 0; i < parameters_.size(); ++i) {
    hidden_matrices(shape_, parameters_[i]).addcmul_(steps[i], learning_rate, -options_.muon_rate);
    matrices[i].zero_();  // Adam then leaves these entries alone.
  }
}

}  // namespace emp
