#include "learners/optimiser.hpp"

#include <utility>

#include <ATen/TensorOperators.h>
#include <ATen/ops/_fused_adam.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/eye.h>
#include <ATen/ops/linalg_eigh.h>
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

/// A view of the first layer's weights, with its bias as one more row: [inputs + 1, width].
Tensor first_layer(const MlpShape& shape, const Tensor& flat) {
  return flat.narrow(0, shape.weights(0), int64_t{shape.inputs + 1} * shape.width)
      .view({-1, shape.width});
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

Tensor whiten_inputs(const Mlp& network, const Tensor& inputs, double max_gain) {
  constexpr double variance = 1.0 / 3;  // That of inputs which fill their domain.
  const Tensor points = inputs.to(at::kCPU, at::kDouble);
  const int64_t size = points.size(1);
  const auto [variances, axes] = at::linalg_eigh(points.t().cov().view({size, size}));
  const Tensor gains = (variance / (variances + variance / (max_gain * max_gain))).sqrt();
  const Tensor linear = (axes * gains).mm(axes.t());
  Tensor map = at::eye(size + 1, at::kDouble);
  map.slice(1, 0, size).copy_(at::cat({linear, -points.mean(0, true).mm(linear)}));
  map = map.to(inputs.options());
  const Tensor layer = first_layer(network.shape(), network.parameters().detach());
  layer.copy_(map.mm(layer));
  return map;
}

Optimiser::Optimiser(const std::vector<Mlp>& networks, const std::vector<Tensor>& variables,
                     std::vector<Tensor> rate_factors, const OptimiserOptions& options,
                     const std::vector<Tensor>& input_maps)
    : options_(options), rate_factors_(std::move(rate_factors)) {
  for (const Mlp& network : networks) add(network.parameters(), network.shape());
  for (const Tensor& variable : variables) add(variable, {.depth = 0});
  for (std::size_t i = 0; i < input_maps.size(); ++i) states_[i].input_map = input_maps[i];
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
  Tensor before;
  if (state.input_map.defined()) {
    const Tensor slope = first_layer(state.shape, gradient);
    slope.copy_(state.input_map.t().mm(slope));
    before = first_layer(state.shape, state.parameters).clone();
  }
  state.count.add_(1);
  at::_fused_adam_(state.parameters, gradient, state.mean, state.square, {}, state.count,
                   learning_rate, beta1, options_.beta2,
                   /*weight_decay=*/0, /*eps=*/1e-8, /*amsgrad=*/false, /*maximize=*/false);
  if (!before.defined()) return;
  const Tensor layer = first_layer(state.shape, state.parameters);
  layer.copy_(before.addmm(state.input_map, layer - before));
}

}  // namespace emp
