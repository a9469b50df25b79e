#pragma once

#include "emp/games/definition.hpp"
#include "emp/games/queries.hpp"

namespace emp::detail {

/// Integrates one control period, and calls `visit(t, x)` at the midpoint of each substep.
template <class G, class D, class Visit>
EMP_HD StateOf<G, D> integrate(const G& game, D time, StateOf<G, D> x, const ControlOf<G, D>& u,
                               const ControlPeriod& control_period, Visit&& visit) {
  const double step = control_period.duration / control_period.substeps;
  for (int substep = 0; substep < control_period.substeps; ++substep) {
    auto rates = game.dynamics(time, x, u);
    StateOf<G, D> midpoint;
    for (int i = 0; i < num_states<G>; ++i) midpoint[i] = x[i] + rates[i] * (step / 2);
    visit(time + step / 2, midpoint);
    rates = game.dynamics(time + step / 2, midpoint, u);
    for (int i = 0; i < num_states<G>; ++i) x[i] += rates[i] * step;
    time = time + step;
  }
  return x;
}

}  // namespace emp::detail
