#pragma once

#include "emp/core/rows.hpp"

namespace emp {

/// EPPO's targets: the λ-weighted mean over n of the n-step returns
///
///     Hₖⁿ = max(cₖ, (1 - γ) cₖ + γ Hₖ₊₁ⁿ⁻¹),   Lₖⁿ = lₖ + γ Lₖ₊₁ⁿ⁻¹,   Qₖⁿ = max(Hₖⁿ, Lₖⁿ - zₖ)
///
/// The maximum is inside the mean, so the usual one-pass recursion would be wrong. Rows are players
/// times trajectories, and each view's rows are nodes times trajectories.
struct Returns {
  int periods = 0;
  int64_t trajectories = 0;
  float discount = 1;
  float trace_decay = 0;
  PlayerRows<const float> constraints;
  Rows<const float> costs;
  Rows<const float> budgets;
  PlayerRows<const float> constraint_values;  ///< H⁰, with one node more.
  Rows<const float> cost_values;              ///< L⁰, likewise.
  PlayerRows<float> targets;                  ///< H, L and Q. They must start at zero.
};

void run(const Launch& launch, const Returns& returns);

}  // namespace emp
