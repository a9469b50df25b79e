#include "emp/learners/optimiser.hpp"

#include <utility>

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

Optimiser::Optimiser(const std::vector<Mlp>& networks, const std::vector<Tensor>& variables,
                     std::vector<Tensor> rate_factors, const OptimiserOptions& options)
    : options_(options), rate_factors_(std::move(rate_factors)) {
  for (const Mlp& network : networks) add(network.parameters(), network.shape());
  for (const Tensor& variable : variables) add(variable, {.depth = 0});
}

void Optimiser::add(const Tensor& parameters, const MlpShape& shape) {
  parameters_.push_back(parameters);
  const Tensor flat = parameters.detach();
  const bool uses_muon = options_.kind == OptimiserKind::muon && shape.depth > 1;
  states_.push_back(
      {.shape = shape,
       .parameters = flat,
       .mean = at::zeros_like(flat),
       .square = at::zeros_like(flat),
       .count = at::zeros({}, flat.options().dtype(at::kFloat)),
       .momentum = uses_muon ? at::zeros_like(hidden_matrices(shape, flat)) : Tensor()});
}

NamedTensors Optimiser::memory() const {
  NamedTensors tensors;
  for (int i = 0; const State& state : states_) {
    const std::string prefix = "optimiser." + std::to_string(i++);
    tensors[prefix + ".mean"] = state.mean;
    tensors[prefix + ".square"] = state.square;
    tensors[prefix + ".count"] = state.count;
    if (state.momentum.defined()) tensors[prefix + ".momentum"] = state.momentum;
  }
  return tensors;
}

void Optimiser::step(const std::vector<Tensor>& gradients, const Tensor& learning_rate) {
  const auto step_part = [&](int64_t i) {
    step_network(states_[i], gradients[i],
                 rate_factors_.empty() ? learning_rate : learning_rate * rate_factors_[i]);
  };
  if (options_.kind == OptimiserKind::muon) {
    for_each_part(learning_rate, std::ssize(states_), step_part);
    return;
  }
  // Adam's step is shorter than handing it to a thread.
  for (int64_t i = 0; i < std::ssize(states_); ++i) step_part(i);
}

void Optimiser::step_network(const State& state, const Tensor& gradient,
                             const Tensor& learning_rate) const {
  if (options_.max_gradient_norm > 0)
    gradient.div_((gradient.norm() / options_.max_gradient_norm).clamp_min(1));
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
