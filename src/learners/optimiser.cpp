#include "learners/optimiser.hpp"

#include <utility>

#include <ATen/TensorOperators.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/eye.h>
#include <ATen/ops/linalg_eigh.h>
#include <ATen/ops/zeros.h>
#include <ATen/ops/zeros_like.h>

#include "learners/optimiser_kernels.hpp"

namespace emp {
namespace {

/// A view of the first layer's weights, with its bias as one more row: [inputs + 1, width].
Tensor first_layer(const MlpShape& shape, const Tensor& flat) {
  return flat.narrow(0, shape.weights(0), int64_t{shape.inputs + 1} * shape.width)
      .view({-1, shape.width});
}

/// Drives each matrix's singular values to about 1, in place.
void orthogonalise(const Tensor& matrices) {
  using namespace newton_schulz;
  Tensor x = matrices / (matrices.square().sum({1, 2}, true).sqrt() + 1e-20);
  for (int iteration = 0; iteration < iterations; ++iteration) {
    const Tensor gram = x.bmm(x.mT());
    x = x.baddbmm(gram.baddbmm(gram, gram, b, c), x, a);
  }
  matrices.copy_(x);
}

template <class T>
T* data_or_null(const Tensor& tensor) {
  return tensor.defined() ? tensor.data_ptr<T>() : nullptr;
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
  for (std::size_t i = 0; i < input_maps.size(); ++i)
    states_[i].input_map = input_maps[i].contiguous();

  std::vector<Tensor> momenta;
  for (const State& state : states_) {
    if (state.momentum.defined()) momenta.push_back(state.momentum);
  }
  if (momenta.empty()) return;
  directions_ = at::cat(momenta);
  for (int64_t first = 0; State& state : states_) {
    if (!state.momentum.defined()) continue;
    state.directions = directions_.narrow(0, first, state.momentum.size(0));
    first += state.momentum.size(0);
  }
}

void Optimiser::add(const Tensor& parameters, const MlpShape& shape) {
  parameters_.push_back(parameters);
  const Tensor flat = parameters.detach();
  const bool uses_muon = options_.kind == OptimiserKind::muon && shape.depth > 1;
  states_.push_back({.shape = shape,
                     .parameters = flat,
                     .mean = at::zeros_like(flat),
                     .square = at::zeros_like(flat),
                     .count = at::zeros({}, flat.options().dtype(at::kFloat)),
                     .momentum = uses_muon
                                     ? flat.new_zeros({shape.depth - 1, shape.width, shape.width})
                                     : Tensor()});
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
  std::vector<Tensor> dense;
  for (const Tensor& gradient : gradients) {
    dense.push_back(gradient.contiguous());
    if (options_.max_gradient_norm > 0)
      dense.back().div_((gradient.norm() / options_.max_gradient_norm).clamp_min(1));
  }
  with_scalar_of(learning_rate, [&]<class T> {
    std::vector<OptimiserStep<T>> steps;
    for (std::size_t i = 0; const State& state : states_) {
      if (i % OptimiserStep<T>::most_vectors == 0) {
        steps.push_back({.learning_rate = learning_rate.data_ptr<T>(),
                         .beta2 = options_.beta2,
                         .muon_rate = static_cast<T>(options_.muon_rate)});
      }
      steps.back().vectors[steps.back().count++] = {
          .shape = state.shape,
          .size = static_cast<int>(state.parameters.numel()),
          .parameters = state.parameters.data_ptr<T>(),
          .gradient = dense[i].data_ptr<T>(),
          .mean = state.mean.data_ptr<T>(),
          .square = state.square.data_ptr<T>(),
          .count = state.count.data_ptr<float>(),
          .momentum = data_or_null<T>(state.momentum),
          .directions = data_or_null<T>(state.directions),
          .input_map = data_or_null<T>(state.input_map),
          .rate_factor = rate_factors_.empty() ? nullptr : rate_factors_[i].data_ptr<T>()};
      ++i;
    }
    const Launch device = launch_on(learning_rate, 0);
    for (const auto& step : steps) begin_step(device, step);
    if (directions_.defined()) orthogonalise_directions();
    for (const auto& step : steps) finish_step(device, step);
  });
}

void Optimiser::orthogonalise_directions() const {
  const int64_t width = directions_.size(1);
  if (directions_.is_cpu()) {
    parallel_ranges(std::ssize(states_), 1, [&](int64_t begin, int64_t end) {
      for (const State& state : std::span(states_).subspan(begin, end - begin)) {
        if (state.directions.defined()) orthogonalise(state.directions);
      }
    });
  } else if (newton_schulz::has_kernel_for(width) && directions_.scalar_type() == at::kFloat) {
    newton_schulz::run(launch_on(directions_, directions_.size(0)), static_cast<int>(width),
                       directions_.data_ptr<float>());
  } else {
    orthogonalise(directions_);
  }
}

}  // namespace emp
