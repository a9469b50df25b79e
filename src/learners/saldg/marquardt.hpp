#pragma once

#include "learners/saldg/conditions.hpp"

namespace emp::zero_sum {

/// Fits a Curve to the conditions at Gauss-Legendre nodes: Levenberg-Marquardt on all parameters,
/// and then Gauss-Newton by QR on the outer layers, which reaches the rounding of doubles.
class MarquardtFit {
 public:
  MarquardtFit(PontryaginConditions conditions, at::Device device);

  /// With restarts. `start` is [n], on the CPU. Any number of threads may call it.
  Path solve(const Tensor& start, const RandomStream& random) const;
  /// Continues from a solution under slightly different controls.
  Path polish(const Tensor& start, const Path& earlier) const;

  /// Nodes on (0, 1) and then the end, with the roots of their weights as a column.
  struct Quadrature {
    Tensor times;
    Tensor roots;
  };

  /// The weighted residuals of one parameter vector.
  class Trial;

 private:
  Path fit(const Tensor& start, const Tensor& parameters, double damping) const;

  PontryaginConditions conditions_;
  Quadrature nodes_;
  Quadrature fresh_nodes_;
};

}  // namespace emp::zero_sum
