#include "learners/saldg/curve.hpp"

#include <ATen/TensorOperators.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/constant_pad_nd.h>
#include <ATen/ops/ones_like.h>
#include <ATen/ops/stack.h>

#include "emp/games/batched.hpp"

namespace emp::zero_sum {
namespace {

/// [networks, nodes, size] as [nodes, 1, networks, size], to stand beside rows of residuals.
Tensor by_node(const Tensor& x) { return x.transpose(0, 1).unsqueeze(1); }

}  // namespace

Tensor Curve::initial_parameters(const Tensor& first, const Tensor& slope, double final_time,
                                 int64_t width, const RandomStream& random) {
  const int64_t n = first.size(0) / 2;
  const Tensor outer = sample_box(Box::cube(width + 2, -0.017, 0.017), random.fork(0), 2 * n);
  const Tensor costate_slope = slope.slice(0, n) / 2;
  outer.select(1, -1).add_(at::cat({slope.slice(0, 0, n), first.slice(0, n) + costate_slope}));
  outer.select(1, -2).slice(0, n).add_(costate_slope);
  return at::cat({outer.flatten(), first.new_full(1, std::log(final_time)),
                  sample_box(Box::cube(4 * width, -2, 2), random.fork(1), 1).flatten()});
}

Curve::Curve(const Tensor& parameters, const Tensor& start, int64_t width, const Tensor& times) {
  const int64_t n = start.size(0);
  const auto parts =
      parameters.split_with_sizes({outer_size(n, width) - 1, 1, 2 * width, 2 * width});
  outer_ = parts[0].view({2, n, width + 2});
  weights_ = parts[2].view({2, 1, width});
  const Tensor tau = times.view({1, -1, 1});
  const Tensor ones = at::ones_like(tau);
  xi_ = 2 * tau - 1;
  hidden_ = parts[3].view({2, 1, width}).addcmul(weights_, xi_).tanh_();
  slopes_ = 1 - hidden_.square();
  factors_ = at::cat({tau, ones});
  factor_rates_ = at::constant_pad_nd(ones, {0, 0, 0, 0, 0, 1});

  const Tensor both_ones = ones.expand({2, -1, -1});
  const Tensor features = at::cat({hidden_, xi_.expand({2, -1, -1}), both_ones}, 2);
  const Tensor by_xi = at::constant_pad_nd(at::cat({weights_ * slopes_, both_ones}, 2), {0, 1});
  basis_ = factors_ * features;
  rate_basis_ = (factor_rates_ * features).addcmul_(factors_, by_xi, 2);
  points_ = combine(basis_);
  points_.narrow(1, 0, n).add_(start);
}

Tensor Curve::combine(const Tensor& basis) const {
  return basis.bmm(outer_.mT()).transpose(0, 1).flatten(1).contiguous();
}

Tensor Curve::by_outer(const Tensor& by_points, const Tensor& by_rates) const {
  const auto split = [](const Tensor& x) { return x.unflatten(2, {2, -1, 1}); };
  return (split(by_points) * by_node(basis_.contiguous()).unsqueeze(3))
      .addcmul_(split(by_rates), by_node(rate_basis_).unsqueeze(3))
      .flatten(2);
}

Tensor Curve::by_hidden(const Tensor& by_points, const Tensor& by_rates) const {
  const auto through_outer = [&](const Tensor& x) {
    return x.flatten(0, 1)
        .unflatten(1, {2, -1})
        .transpose(0, 1)
        .bmm(outer_.slice(2, 0, -2))
        .transpose(0, 1)
        .unflatten(0, {x.size(0), -1});
  };
  const Tensor of_rates = through_outer(by_rates);
  const Tensor value_slopes = by_node(factors_ * slopes_);
  const Tensor rate_slopes =
      by_node(slopes_ * factor_rates_.addcmul(factors_, weights_ * hidden_, -4));
  const Tensor by_bias = (through_outer(by_points) * value_slopes).addcmul_(of_rates, rate_slopes);
  const Tensor by_weight = (by_bias * by_node(xi_)).addcmul_(of_rates, value_slopes, 2);
  return at::stack({by_weight, by_bias}, 2).flatten(2);
}

}  // namespace emp::zero_sum
