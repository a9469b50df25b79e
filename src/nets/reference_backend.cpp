#include <ATen/TensorOperators.h>
#include <ATen/ops/addmm.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/ones_like.h>
#include <torch/csrc/autograd/autograd.h>

#include "nets/backends.hpp"
#include "nets/pullback.hpp"

namespace emp {
namespace {

Tensor activate(Activation activation, const Tensor& x) {
  if (activation == Activation::tanh) return x.tanh();
  return activation == Activation::relu ? x.relu() : x.sin();
}

}  // namespace

Tensor reference_jets(const MlpShape& shape, const Tensor& parameters, const Tensor& inputs) {
  const bool keeps_graph = is_tracked(parameters) || is_tracked(inputs);
  const c10::AutoGradMode differentiate(true);
  const Tensor x = inputs.requires_grad() ? inputs : inputs.detach().requires_grad_();
  Tensor h = x;
  for (const auto& [weights, bias, slope] : layer_views(shape, parameters)) {
    // Scaling the weights, not the activations, is the faster way to write the slope.
    const bool is_scaled = slope.defined() && shape.adaptive_slope;
    h = is_scaled ? at::addmm(slope * bias, h, slope * weights) : at::addmm(bias, h, weights);
    if (slope.defined()) h = activate(shape.activation, h);
  }
  const Tensor gradient =
      torch::autograd::grad({h}, {x}, {at::ones_like(h)}, keeps_graph, keeps_graph)[0];
  return at::cat({keeps_graph ? h : h.detach(), gradient}, 1);
}

}  // namespace emp
