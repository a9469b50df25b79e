#pragma once

#include "learners/saldg/learner.hpp"
#include "solvers/free_time/guess.hpp"

namespace emp::zero_sum {

/// Pontryagin's conditions on a curve y(τ), as both fits see them. Its nodes are rows, and the last
/// is the end of play. A node has 2n + 1 residuals:
///
///     on the way (the paper's Eq. 10):   y′ / span - (f, -∂H/∂s),   and H
///     at the end (its Eq. 11):           ψ,   λ - ∇Φ along the terminal set,   and zeros
///
/// `span` is the time that τ = 1 stands for: the final time, or the paper's fixed horizon.
struct PontryaginConditions {
  const Game& game;
  const SaldgSettings& settings;
  ControlLaw law;

  /// The jets of the residuals without their y′: [nodes, 2n + 1, 1 + 2n].
  Tensor jets(const Tensor& points) const;
  /// The rest of the residuals, from y′ / span: [nodes, 2n + 1].
  static Tensor rate_terms(const Tensor& rates);

  bool has_fixed_horizon() const { return settings.horizon > 0; }
  double span(double final_time) const {
    return has_fixed_horizon() ? settings.horizon : final_time;
  }
  /// The guess's change from τ = 0 to 1.
  Tensor slope(const Guess& guess) const;

  /// Applies the acceptance tests. `curve` gives the points at values of τ.
  Path accept(double residual, double final_time,
              const std::function<Tensor(const Tensor&)>& curve) const;
};

}  // namespace emp::zero_sum
