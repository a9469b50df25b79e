#pragma once

/// The answer to each query of `queries.hpp` for one row, for any game and on either device.

#include <limits>

#include "emp/games/gap_search.hpp"
#include "emp/games/integrator.hpp"
#include "emp/games/optimal_control.hpp"
#include "emp/games/queries.hpp"

namespace emp::detail {

template <class T>
inline constexpr T infinity = std::numeric_limits<T>::infinity();

template <int Player, class G, class T>
EMP_HD void answer_for(const Model<G>& model, const OptimalControls<T>& query, int64_t row) {
  const bool evades = query.safety_jets.data != nullptr &&
                      (query.costates.data == nullptr ||
                       query.safety_jets(Player, row)[jet::value] > query.threshold);
  const T* costate =
      evades ? query.safety_jets(Player, row) + jet::gradient : query.costates(Player, row);
  optimal_control<Player>(model, *query.at.times[row], query.at.states[row], costate, !evades,
                          query.controls[row]);
}

template <class G, class T>
EMP_HD void answer(const Model<G>& model, const OptimalControls<T>& query, int64_t row) {
  for_each_player<G>([&](auto number) { answer_for<decltype(number)::value>(model, query, row); });
}

template <class G, class T>
EMP_HD void answer(const Model<G>& model, const Rates<T>& query, int64_t row) {
  const Plain<T> time = *query.at.times[row];
  const auto x = as_constants<Plain<T>, num_states<G>>(query.at.states[row]);
  const auto u = as_constants<Plain<T>, num_controls<G>>(query.controls[row]);
  const auto rates = model.game.dynamics(time, x, u);
  for (int i = 0; i < num_states<G>; ++i) query.dynamics[row][i] = rates[i].value;
  for (int player = 0; player < num_players<G>; ++player) {
    *query.running_costs(player, row) = model.game.running_cost(player, time, x, u).value;
    *query.penalties(player, row) = model.penalty(player, time, x).value;
  }
}

template <class G, class T>
EMP_HD void answer(const Model<G>& model, const Constraints<T>& query, int64_t row) {
  const Plain<T> time = *query.at.times[row];
  const auto x = as_constants<Plain<T>, num_states<G>>(query.at.states[row]);
  for (int player = 0; player < num_players<G>; ++player) {
    *query.values(player, row) = model.constraint(player, time, x).value;
  }
}

template <class G, class T>
EMP_HD void answer(const Model<G>& model, const GapJets<T>& query, int64_t row) {
  if constexpr (num_constraints<G> > 0) {
    using D = Dual<T, 1 + num_states<G>>;
    const D time = D::variable(*query.at.times[row], 0);
    const auto x = as_variables<D, num_states<G>>(query.at.states[row], 1);
    for (int player = 0; player < num_players<G>; ++player) {
      const auto gaps = model.game.gaps(player, time, x);
      D least = gaps[0];
      for (int k = 1; k < num_constraints<G>; ++k) least = min(least, gaps[k]);
      T* out = query.jets(player, row);
      out[jet::value] = least.value;
      for (int i = 0; i <= num_states<G>; ++i) out[jet::time + i] = least.d[i];
    }
  }
}

template <class G, class T>
EMP_HD void answer(const Model<G>& model, const TerminalCosts<T>& query, int64_t row) {
  const auto x = as_variables<Dual<T, num_states<G>>, num_states<G>>(query.states[row]);
  EMP_UNROLL
  for (int player = 0; player < num_players<G>; ++player) {
    const auto cost = model.game.terminal_cost(player, x);
    T* out = query.jets(player, row);
    out[jet::value] = cost.value;
    out[jet::time] = 0;
    for (int i = 0; i < num_states<G>; ++i) out[jet::gradient + i] = cost.d[i];
  }
}

template <class G, class T>
EMP_HD void answer(const Model<G>& model, const Advance<T>& query, int64_t row) {
  using D = Plain<T>;
  const auto next = integrate(
      model.game, D(*query.at.times[row]), as_constants<D, num_states<G>>(query.at.states[row]),
      as_constants<D, num_controls<G>>(query.controls[row]), query.control_period,
      [](const D& /*time*/, const StateOf<G, D>& /*x*/) {});
  for (int i = 0; i < num_states<G>; ++i) query.next_states[row][i] = next[i].value;
}

/// The `Outcomes` query with its number of derivative directions fixed at compile time.
template <class T, int Directions>
struct OutcomesAlong : Outcomes<T> {};

template <class G, class T, int Directions>
EMP_HD void answer(const Model<G>& model, const OutcomesAlong<T, Directions>& query, int64_t row) {
  using D = Dual<T, Directions>;
  constexpr int n = num_states<G>;
  constexpr OutcomeLayout layout{n, num_players<G>, Directions > n ? num_penalty_terms<G> : 0};
  const D start_time = *query.at.times[row];
  const auto start = as_variables<D, n>(query.at.states[row]);
  const auto u = as_variables<D, num_controls<G>>(query.controls[row], n);

  Vec<D, layout.size()> results{};

  for (int player = 0; player < num_players<G>; ++player) {
    results[layout.worst_constraint(player)] = -infinity<T>;
  }

  const auto watch_constraints = [&](const D& time, const StateOf<G, D>& x) {
    if (!query.watches_constraints) return;
    EMP_UNROLL
    for (int player = 0; player < num_players<G>; ++player) {
      D& worst = results[layout.worst_constraint(player)];
      // Unlike with max(), the derivatives are found only if they are kept.
      if (const D here = model.constraint(player, time, x); !(worst > here)) worst = here;
    }
  };
  const double step = query.control_period.duration / query.control_period.substeps;
  watch_constraints(start_time, start);
  const auto end = integrate(
      model.game, start_time, start, u, query.control_period,
      [&](const D& time, const StateOf<G, D>& x) {
        EMP_UNROLL
        for (int player = 0; player < num_players<G>; ++player) {
          results[layout.running_cost(player)] +=
              model.game.running_cost(player, time, x, u) * step;
          const auto add_term = [&](int number, const D& term) {
            if (layout.terms > 0)
              results[layout.penalty_term(player, number)] += term * (model.penalty_weight * step);
          };
          results[layout.penalty(player)] +=
              model.penalty(player, time, x, add_term, query.penalty_rises_inside) * step;
        }
        watch_constraints(time, x);
      });
  watch_constraints(start_time + query.control_period.duration, end);

  for (int i = 0; i < n; ++i) results[i] = end[i];
  for (int i = 0; i < layout.size(); ++i) {
    query.values[row][i] = results[i].value;
    for (int j = 0; j < Directions; ++j) query.jacobians[row][i * Directions + j] = results[i].d[j];
  }
}

template <class G, class T>
EMP_HD void answer(const Model<G>& model, const LeastGaps<T>& query, int64_t row) {
  if constexpr (num_constraints<G> > 0) {
    const auto least = GapSearch<G, T>(model, query.ceiling)
                           .least_gaps(*query.at.times[row], query.at.states[row],
                                       query.controls[row], query.control_period);
    for (int i = 0; i < least.size(); ++i)
      query.gaps(i / num_constraints<G>, row)[i % num_constraints<G>] = least[i];
  }
}

template <class G, class T>
EMP_HD void answer(const Model<G>& model, const Curvatures<T>& query, int64_t row) {
  using D = SecondOrder<T, 1>;
  constexpr int n = num_states<G>;
  const bool is_terminal = query.controls.data == nullptr;
  auto x = as_constants<D, n>(query.at.states[row]);
  auto u = is_terminal ? ControlOf<G, D>{} : as_constants<D, num_controls<G>>(query.controls[row]);
  for (int k = 0; k < query.count; ++k) {
    const T* entry = query.entries + k * hessian_entry::size;
    const auto player = static_cast<int>(entry[hessian_entry::player]);
    const auto i = static_cast<int>(entry[hessian_entry::row]);
    const auto j = static_cast<int>(entry[hessian_entry::column]);
    T& outer = (i < n ? x[i] : u[i - n]).d[0].value;
    T& inner = (j < n ? x[j] : u[j - n]).value.d[0];
    outer = inner = 1;
    const D cost = is_terminal ? model.game.terminal_cost(player, x)
                               : model.game.running_cost(player, D(*query.at.times[row]), x, u);
    query.values[row][k] = cost.d[0].d[0];
    outer = inner = 0;
  }
}

template <class G, class T>
EMP_HD void answer(const Model<G>& model, const ControlSlopes<T>& query, int64_t row) {
  using D = Dual<T, num_controls<G>>;
  constexpr int n = num_states<G>;
  const D time = *query.at.times[row];
  const auto x = as_constants<D, n>(query.at.states[row]);
  const auto u = as_variables<D, num_controls<G>>(query.controls[row]);
  const auto rates = model.game.dynamics(time, x, u);
  for_each_player<G>([&](auto number) {
    constexpr int player = decltype(number)::value;
    constexpr int first = decltype(G::controls)::template offset<player>;
    constexpr int count = decltype(G::controls)::template count<player>;
    const D cost = model.game.running_cost(player, time, x, u);
    T* out = query.values(player, row);
    for (int j = first; j < first + count; ++j, out += jet::gradient + n) {
      out[jet::value] = cost.d[j];
      for (int i = 0; i < n; ++i) out[jet::gradient + i] = rates[i].d[j];
    }
  });
}

template <class G, class T>
EMP_HD void answer(const Model<G>& model, const Features<T>& query, int64_t row) {
  if constexpr (num_features<G> > 0) {
    for (int player = 0; player < num_players<G>; ++player)
      write_features(model.game, player, query.states[row], query.values(player, row));
  }
}

template <class G, class Query>
struct GameKernel {
  Model<G> model;
  Query query;

  EMP_HD void operator()(int64_t row) const { answer(model, query, row); }
};

}  // namespace emp::detail
