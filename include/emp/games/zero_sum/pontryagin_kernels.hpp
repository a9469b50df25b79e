#pragma once

/// The answers to the queries about Pontryagin's conditions, for one row.

#include "emp/games/optimal_control.hpp"
#include "emp/games/zero_sum/embedding.hpp"
#include "emp/games/zero_sum/queries.hpp"

namespace emp::zero_sum::detail {

template <class G>
using ModelOf = Model<Embedded<G>>;

/// A number with its derivatives by the point.
template <class G>
using Jet = Dual<double, 2 * Embedded<G>::size>;

template <int N>
EMP_HD void write_jet(const Dual<double, N>& number, double* jets, int index) {
  double* row = jets + index * (1 + N);
  row[0] = number.value;
  for (int i = 0; i < N; ++i) row[1 + i] = number.d[i];
}

/// `inner` with `Directions` more derivatives. With `first`, its entries from that one on are the
/// variables of those directions.
template <int Directions, class D, int N>
EMP_HD Vec<Dual<D, Directions>, N> nest(const Vec<D, N>& inner, int first = N) {
  Vec<Dual<D, Directions>, N> outer{};
  for (int i = 0; i < N; ++i) {
    outer[i].value = inner[i];
    if (i >= first && i < first + Directions) outer[i].d[i - first] = 1;
  }
  return outer;
}

template <class G, class D, int N>
EMP_HD D hamiltonian(const Embedded<G>& game, const Vec<D, N>& s, const Vec<D, N>& costate,
                     const ControlOf<G, D>& u) {
  return emp::detail::hamiltonian(game, 0, D(0), s, u, costate.items, true);
}

/// One player's side of the saddle at a point.
template <int Player, class G>
struct Side {
  static constexpr int n = Embedded<G>::size;
  static constexpr int count = decltype(G::controls)::template count<Player>;
  static constexpr int offset = decltype(G::controls)::template offset<Player>;
  static constexpr ControlSet set =
      Player == 0 ? control_sets_of<G>.first : control_sets_of<G>.second;
  static constexpr double sign = Player == 0 ? 1 : -1;
  using D = Jet<G>;

  const ModelOf<G>& model;
  const double* point;

  /// The slopes of what the player minimises.
  EMP_HD Vec<D, count> slopes(const ControlOf<G, D>& u) const {
    return (sign * hamiltonian(model.game, nest<count>(as_variables<D, n>(point)),
                               nest<count>(as_variables<D, n>(point + n, n)),
                               nest<count>(u, offset)))
        .d;
  }

  EMP_HD double curvature(const ControlOf<G, D>& u, int j) const {
    using Second = SecondOrder<double, 1>;
    ControlOf<G, Second> at;
    for (int k = 0; k < num_controls<G>; ++k)
      at[k] = Second::variable(u[k].value, k == offset + j ? 0 : 1);
    return sign * hamiltonian(model.game, as_constants<Second, n>(point),
                              as_constants<Second, n>(point + n), at)
                      .d[0]
                      .d[0];
  }

  /// Against the slope, on the sphere unless the ball holds the minimum.
  EMP_HD void choose_round(ControlOf<G, D>& u) const {
    const Vec<D, count> slope = slopes(u);
    D squared = 1e-24;
    for (int j = 0; j < count; ++j) squared += square(slope[j]);
    const D length =
        set == ControlSet::ball ? max(sqrt(squared), D(curvature(u, 0))) : sqrt(squared);
    for (int j = 0; j < count; ++j) u[offset + j] = -slope[j] / length;
  }

  /// The derivatives follow from ∂H/∂u = 0 for the controls that are off their bounds, which
  /// Gauss-Seidel sweeps solve.
  EMP_HD void choose_in_box(ControlOf<G, D>& u) const {
    Vec<double, n> costate;
    for (int i = 0; i < n; ++i) costate[i] = sign * point[n + i];
    ControlOf<G, double> best;
    optimal_control<Player>(model, 0.0, point, costate.items, true, best.items);
    for (int k = offset; k < offset + count; ++k) u[k] = best[k];

    for (int sweep = 0; sweep < (count == 1 ? 1 : 100); ++sweep) {
      double change = 0;
      for (int j = 0, k = offset; j < count; ++j, ++k) {
        const double slack = 1e-12 * (model.highest_control[k] - model.lowest_control[k]);
        if (best[k] <= model.lowest_control[k] + slack ||
            best[k] >= model.highest_control[k] - slack)
          continue;
        const double bend = curvature(u, j);
        if (bend <= 0) continue;
        const D step = slopes(u)[j] / bend;
        u[k] -= step;
        for (int i = 0; i < 2 * n; ++i) change += std::abs(step.d[i]);
      }
      if (change < 1e-12) break;
    }
  }

  EMP_HD void choose(ControlOf<G, D>& u) const {
    if constexpr (set == ControlSet::box) {
      choose_in_box(u);
    } else {
      choose_round(u);
    }
  }
};

template <class G>
EMP_HD void answer(const ModelOf<G>& model, const SaddleControls& query, int64_t row) {
  ControlOf<G, Jet<G>> u;
  for (int k = 0; k < num_controls<G>; ++k)
    u[k] = (model.lowest_control[k] + model.highest_control[k]) / 2;
  Side<0, G>{model, query.points[row]}.choose(u);
  Side<1, G>{model, query.points[row]}.choose(u);
  for (int k = 0; k < num_controls<G>; ++k) write_jet(u[k], query.jets[row], k);
}

template <class G>
EMP_HD void answer(const ModelOf<G>& model, const PontryaginField& query, int64_t row) {
  constexpr int n = Embedded<G>::size;
  using D = Jet<G>;
  ControlOf<G, D> controls;
  for (int k = 0; k < num_controls<G>; ++k) {
    const double* jet = query.control_jets[row] + k * (1 + 2 * n);
    controls[k] = {jet[0]};
    for (int i = 0; i < 2 * n; ++i) controls[k].d[i] = jet[1 + i];
  }
  // The outer derivative is by s with the controls held. The inner one passes through them.
  const auto s = nest<n>(as_variables<D, n>(query.points[row]), 0);
  const auto costate = nest<n>(as_variables<D, n>(query.points[row] + n, n));
  const auto u = nest<n>(controls);
  const Dual<D, n> time = 0;
  const auto rates = model.game.dynamics(time, s, u);
  auto sum = model.game.running_cost(0, time, s, u);
  write_jet(sum.value, query.jets[row], 2 * n + 1);
  for (int i = 0; i < n; ++i) sum += costate[i] * rates[i];
  for (int i = 0; i < n; ++i) {
    write_jet(rates[i].value, query.jets[row], i);
    write_jet(-sum.d[i], query.jets[row], n + i);
  }
  write_jet(sum.value, query.jets[row], 2 * n);
}

template <class G>
EMP_HD void answer(const ModelOf<G>& model, const ControlSlopes& query, int64_t row) {
  constexpr int n = Embedded<G>::size;
  using D = Dual<double, num_controls<G>>;
  write_jet(hamiltonian(model.game, as_constants<D, n>(query.points[row]),
                        as_constants<D, n>(query.points[row] + n),
                        as_variables<D, num_controls<G>>(query.controls[row])),
            query.slopes[row], 0);
}

template <class G>
EMP_HD void answer(const ModelOf<G>& model, const EndConditions& query, int64_t row) {
  constexpr int n = Embedded<G>::size;
  using D = Jet<G>;
  const auto s = nest<n>(as_variables<D, n>(query.points[row]), 0);
  const auto remaining = model.game.remaining(s);
  const auto payoff = model.game.payoff(s, query.uses_surrogate);

  auto excess = as_variables<D, n>(query.points[row] + n, n);
  D along_normal = 0;
  D squared = 1e-24;
  for (int i = 0; i < n; ++i) {
    excess[i] -= payoff.d[i];
    along_normal += excess[i] * remaining.d[i];
    squared += square(remaining.d[i]);
  }
  write_jet(remaining.value, query.jets[row], 0);
  for (int i = 0; i < n; ++i)
    write_jet(excess[i] - remaining.d[i] * along_normal / squared, query.jets[row], 1 + i);
  write_jet(payoff.value, query.jets[row], 1 + n);
}

template <class G>
EMP_HD void answer(const ModelOf<G>& model, const PathChecks& query, int64_t row) {
  const G& game = model.game.game;
  const double* point = query.points[row];
  const auto x = Embedded<G>::own_numbers(point);
  double* out = query.verdicts[row];
  out[0] = 1;
  if constexpr (requires { game.admits(x, x); })
    out[0] = game.admits(x, Embedded<G>::own_numbers(point, point + Embedded<G>::size));
  if constexpr (num_diagnostics<G> > 0) {
    const auto errors =
        game.diagnose(x, as_constants<double, num_controls<G>>(query.controls[row]));
    for (int k = 0; k < num_diagnostics<G>; ++k) out[1 + k] = errors[k];
  }
}

template <class G>
EMP_HD void answer(const ModelOf<G>& model, const ExactValues& query, int64_t row) {
  if constexpr (HasExactValue<G>) {
    constexpr int n = Embedded<G>::size;
    const auto s = as_variables<Dual<double, n>, n>(query.states[row]);
    write_jet(model.game.game.exact_value(Embedded<G>::own_state(s)), query.values[row], 0);
  }
}

}  // namespace emp::zero_sum::detail
