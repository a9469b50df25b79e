#pragma once

#include "emp/core/rows.hpp"
#include "emp/games/queries.hpp"

namespace emp {

/// How the constraint's multiplier μ enters the costates.
enum class Multiplier : std::uint8_t {
  smooth,  ///< μ∇c = ∇P, and the cost includes ∫P.
  jump,    ///< A fixed μ in each period that violates the constraint, as the paper prints it.
};

/// The backward sweep of `sweep.hpp` on plain pointers. Its rows are trajectories times players.
template <class T>
struct Sweep {
  OutcomeLayout layout;
  int periods = 0;
  int64_t trajectories = 0;
  Rows<const T> outcomes;
  Rows<const T> jacobians;
  PlayerRows<const T> terminal_costs;
  PlayerRows<const T> terminal_constraints;
  Multiplier multiplier = Multiplier::smooth;
  T jump = 0;
  const T* penalty_share = nullptr;
  PlayerRows<T> cost_to_go;
  PlayerRows<T> worst_constraint;
};

template <class T>
void run(const Launch& launch, const Sweep<T>& sweep);

}  // namespace emp
