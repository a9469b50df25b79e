#include "nets/mlp.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include <ATen/ops/cat.h>
#include <ATen/ops/constant_pad_nd.h>
#include <ATen/ops/tensor.h>

#include "nets/backends.hpp"

namespace emp {
namespace {

/// Glorot's uniform weights for tanh, and He's for the others.
std::vector<double> initial_parameters(const MlpShape& shape, const RandomStream& random) {
  std::vector<double> parameters(shape.num_parameters());
  const auto fill = [&](int begin, int end, double bound) {
    for (int i = begin; i < end; ++i) parameters[i] = random.uniform(i, -bound, bound);
  };
  for (int layer = 0; layer < shape.depth; ++layer) {
    const int fan_in = shape.fan_in(layer);
    const int fan = shape.activation == Activation::tanh ? fan_in + shape.width : fan_in;
    fill(shape.weights(layer), shape.bias(layer), std::sqrt(6.0 / fan));
    fill(shape.bias(layer), shape.weights(layer + 1), 1 / std::sqrt(fan_in));
    parameters[shape.slope(layer)] = 1;
  }
  // A small output makes the first controls mild.
  fill(shape.output_weights(), shape.output_bias(), 0.1 / std::sqrt(shape.width));
  return parameters;
}

/// For each parameter of `padded`, its place in `shape`'s vector, or the place after its end for
/// one that is zero. An idle unit has no weights, and every activation maps 0 to 0.
Tensor padding_sources(const MlpShape& shape, const MlpShape& padded) {
  std::vector<int64_t> sources(padded.num_parameters(), shape.num_parameters());
  const auto take = [&](int target, int source, int count) {
    std::iota(sources.begin() + target, sources.begin() + target + count, source);
  };
  for (int layer = 0; layer < shape.depth; ++layer) {
    for (int row = 0; row < shape.fan_in(layer); ++row) {
      take(padded.weights(layer) + row * padded.width, shape.weights(layer) + row * shape.width,
           shape.width);
    }
    take(padded.bias(layer), shape.bias(layer), shape.width);
  }
  take(padded.output_weights(), shape.output_weights(), shape.width);
  take(padded.output_bias(), shape.output_bias(), 1 + shape.depth);
  return at::tensor(sources);
}

}  // namespace

Mlp::Mlp(const MlpShape& shape, Backend backend, const RandomStream& random,
         const at::TensorOptions& options)
    : shape_(shape),
      padded_shape_(shape),
      backend_(backend),
      parameters_(
          to_tensor(initial_parameters(shape, random)).to(options).detach().requires_grad_()) {
  padded_shape_.width = (shape.width + 31) / 32 * 32;
  if (backend_ == Backend::fused && !has_fused_kernels(padded_shape_, parameters_)) {
    MlpShape wider = padded_shape_;
    wider.width = static_cast<int>(std::bit_ceil<unsigned>(wider.width));
    if (has_fused_kernels(wider, parameters_)) {
      padded_shape_ = wider;
    } else {
      backend_ = Backend::reference;
    }
  }
  if (padded_shape_.width != shape.width)
    padding_ = padding_sources(shape_, padded_shape_).to(options.device());
}

Tensor Mlp::padded_parameters() const {
  return padding_.defined() ? at::constant_pad_nd(parameters_, {0, 1}).index_select(0, padding_)
                            : parameters_;
}

Tensor Mlp::jets(const Tensor& inputs) const { return jets_of({this, 1}, inputs.unsqueeze(0)); }

Tensor Mlp::jets_of(std::span<const Mlp> networks, const Tensor& inputs) {
  const Mlp& first = networks.front();
  TORCH_CHECK(inputs.dim() == 3 && inputs.size(2) == first.shape_.inputs &&
                  inputs.device() == first.parameters_.device(),
              "expected rows of ", first.shape_.inputs, " inputs on ", first.parameters_.device(),
              ", got sizes ", inputs.sizes().slice(1), " on ", inputs.device());
  std::vector<Tensor> parts;
  if (first.backend_ == Backend::reference) {
    for (const Mlp& network : networks) {
      parts.push_back(reference_jets(network.shape_, network.parameters_,
                                     inputs[std::ssize(parts) % inputs.size(0)]));
    }
    return parts.size() == 1 ? parts[0] : at::cat(parts);
  }
  const MlpShape& shape = first.padded_shape_;
  if (std::ranges::any_of(networks, &Tensor::defined, &Mlp::packed_))
    return fused_jets(shape, {}, packed(networks), inputs.contiguous());
  for (const Mlp& network : networks) parts.push_back(network.padded_parameters());
  return fused_jets(shape, parts, pack_weights(shape, parts).unbind(), inputs.contiguous());
}

Mlp Mlp::frozen() const {
  Mlp copy = *this;
  copy.parameters_ = parameters_.detach().clone();
  if (backend_ == Backend::fused) copy.packed_ = packed({this, 1})[0];
  return copy;
}

std::vector<Tensor> Mlp::packed(std::span<const Mlp> networks) {
  const c10::NoGradGuard no_autograd;
  const bool are_frozen = networks.front().packed_.defined();
  std::vector<Tensor> parts;
  for (const Mlp& network : networks) {
    TORCH_CHECK(network.packed_.defined() == are_frozen, "only some of the networks are frozen");
    parts.push_back(are_frozen ? network.packed_ : network.padded_parameters());
  }
  return are_frozen ? parts : pack_weights(networks.front().padded_shape_, parts).unbind();
}

std::pair<Tensor, MlpShape> Mlp::packed_for_runtime() const {
  MlpShape padded = shape_;
  padded.width = whole_vectors(shape_.width);
  const Tensor own = at::constant_pad_nd(parameters_.detach().to(at::kCPU, at::kFloat), {0, 1});
  return {pack_weights(padded, {own.index_select(0, padding_sources(shape_, padded))})[0], padded};
}

std::vector<LayerViews> layer_views(const MlpShape& shape, const Tensor& parameters) {
  std::vector<int64_t> sizes;
  for (int layer = 0; layer < shape.depth; ++layer) {
    sizes.insert(sizes.end(), {int64_t{shape.fan_in(layer)} * shape.width, shape.width});
  }
  sizes.push_back(shape.width);
  sizes.resize(sizes.size() + 1 + shape.depth, 1);
  // One split costs autograd one concatenation, where slices would each cost a full vector.
  const std::vector<Tensor> parts = parameters.split_with_sizes(sizes);
  const std::size_t depth = shape.depth;
  std::vector<LayerViews> layers;
  for (std::size_t layer = 0; layer <= depth; ++layer) {
    const Tensor& bias = parts[2 * layer + 1];
    layers.push_back({.weights = parts[2 * layer].view({-1, bias.numel()}),
                      .bias = bias,
                      .slope = layer < depth ? parts[2 * depth + 2 + layer] : Tensor()});
  }
  return layers;
}

}  // namespace emp
