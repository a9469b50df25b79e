#include "emp/learners/optimiser.hpp"

#include <ATen/TensorOperators.h>
#include <ATen/ops/_fused_adam.h>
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
    : options_(options) {
  for (const Mlp& network : networks) {
    parameters_.push_back(network.parameters());
    const Tensor flat = network.parameters().detach();
    const bool uses_muon = options.kind == OptimiserKind::muon && network.shape().depth > 1;
    states_.push_back({.shape = network.shape(),
                       .parameters = flat,
                       .mean = at::zeros_like(flat),
                       .square = at::zeros_like(flat),
                       .count = at::zeros({}, flat.options().dtype(at::kFloat)),
                       .momentum = uses_muon
                                       ? at::zeros_like(hidden_matrices(network.shape(), flat))
                                       : Tensor()});
  }
}

void Optimiser::step(const std::vector<Tensor>& gradients, const Tensor& learning_rate) {
  for_each_part(learning_rate, std::ssize(states_),
                [&](int64_t i) { step_network(states_[i], gradients[i], learning_rate); });
}

void Optimiser::step_network(const State& state, const Tensor& gradient,
                             const Tensor& learning_rate) const {
  if (state.momentum.defined()) {
    const Tensor matrices = hidden_matrices(state.shape, gradient);
    state.momentum.lerp_(matrices, 1 - beta1);
    hidden_matrices(state.shape, state.parameters)
        .addcmul_(orthogonalise(matrices.lerp(state.momentum, beta1)), learning_rate,
                  -options_.muon_rate);
    matrices.zero_();  // Adam then leaves these entries alone.
  }
  state.count.add_(1);
  at::_fused_adam_(state.parameters, gradient, state.mean, state.square, {}, state.count,
                   learning_rate, beta1, options_.beta2,
                   /*weight_decay=*/0, /*eps=*/1e-8, /*amsgrad=*/false, /*maximize=*/false);
}

}  // namespace emp
