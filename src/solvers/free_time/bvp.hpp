#pragma once

/// The ground truth of a zero-sum game: Pontryagin's conditions in τ = t / t_f, by collocation.
///
///     s′ = t_f f,   λ′ = -t_f ∂H/∂s,   t_f′ = 0,   s(0) given,
///     and at τ = 1:   ψ = 0,   H = 0,   λ - ∇Φ along ∇ψ

#include "solvers/collocation.hpp"
#include "solvers/free_time/path.hpp"

namespace emp::zero_sum {

struct BvpSettings {
  CollocationOptions collocation{.tolerance = 1e-9};
  int attempts = 20;

  void parameters(const Binder& bind);
};

/// Solves from one embedded start [n], on the calling thread.
Path solve_bvp(const Game& game, const BvpSettings& settings, const Tensor& start);

/// Solves from each of `starts` [N, n], in parallel.
std::vector<Path> solve_bvps(const Game& game, const BvpSettings& settings, const Tensor& starts);

}  // namespace emp::zero_sum
