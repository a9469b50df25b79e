#pragma once

#include "emp/games/definition.hpp"
#include "emp/games/queries.hpp"

namespace emp::detail {

/// Integrates one control period, and calls `visit(t, x)` at the midpoint of each substep.
template <class G, class D, class Visit>
EMP_HD StateOf<G, D> integrate(const G& game, D time, StateOf<G, D> x, const ControlOf<G, D>& u,
                               const Hold& hold, Visit&& visit) {
  const double step = hold.duration / hold.substeps;
  for (int substep = 0; substep < hold.substeps; ++substep) {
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
