#pragma once

#include "emp/core/random.hpp"
#include "emp/core/tensors.hpp"

namespace emp::zero_sum {

/// The state and costate networks of the Levenberg-Marquardt fit, at given τ. Each has one hidden
/// layer, so all its derivatives have closed forms:
///
///     N(τ) = A (tanh(w ξ + b), ξ, 1),   ξ = 2τ - 1,   s = s₀ + τ N_s,   λ = N_λ
///
/// The parameters are one vector: both A, log t_f, both w and both b.
class Curve {
 public:
  /// Hidden layers at random, and outer ones near the line `first + τ slope`.
  static Tensor initial_parameters(const Tensor& first, const Tensor& slope, double final_time,
                                   int64_t width, const RandomStream& random);
  /// The number of parameters up to and with log t_f.
  static int64_t outer_size(int64_t n, int64_t width) { return 2 * n * (width + 2) + 1; }

  Curve(const Tensor& parameters, const Tensor& start, int64_t width, const Tensor& times);

  /// y and dy/dτ: [nodes, 2n].
  const Tensor& points() const { return points_; }
  Tensor rates() const { return combine(rate_basis_); }

  /// The derivatives of `by_points` y + `by_rates` dy/dτ, each factor [nodes, rows, 2n], by A, and
  /// by w and b.
  Tensor by_outer(const Tensor& by_points, const Tensor& by_rates) const;
  Tensor by_hidden(const Tensor& by_points, const Tensor& by_rates) const;

 private:
  Tensor combine(const Tensor& basis) const;

  // The first dimension is the network, and the second the node.
  Tensor outer_;
  Tensor weights_;
  Tensor xi_;
  Tensor hidden_;
  Tensor slopes_;
  Tensor factors_;  ///< τ for the state, and 1 for the costate.
  Tensor factor_rates_;
  Tensor basis_;
  Tensor rate_basis_;
  Tensor points_;
};

}  // namespace emp::zero_sum
