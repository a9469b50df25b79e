#pragma once

/// First and second derivatives of a game at one point.

#include <algorithm>

#include "emp/games/model.hpp"
#include "emp/games/queries.hpp"

namespace emp::detail {

template <int N>
void write_derivatives(const Dual<double, N>& y, double* value, double* gradient) {
  *value = y.value;
  std::copy_n(y.d.items, N, gradient);
}

template <int N>
void write_derivatives(const SecondOrder<double, N>& y, double* value, double* gradient) {
  write_derivatives(y.value, value, gradient);
}

template <int N>
void write_hessian(const SecondOrder<double, N>& y, double* hessian) {
  for (int i = 0; i < N; ++i) std::copy_n(y.d[i].d.items, N, hessian + i * N);
}

template <bool WithHessians, class G>
void expand(const Model<G>& model, const Expansion& at) {
  constexpr int n = num_states<G>;
  constexpr int size = n + num_controls<G>;
  using D = std::conditional_t<WithHessians, SecondOrder<double, size>, Dual<double, size>>;
  const D time = at.time;
  const auto x = as_variables<D, n>(at.state);
  const auto u = as_variables<D, num_controls<G>>(at.controls, n);

  const auto rates = model.game.dynamics(time, x, u);
  for (int i = 0; i < n; ++i) write_derivatives(rates[i], at.dynamics + i, at.jacobian + i * size);
  for (int player = 0; player < num_players<G>; ++player) {
    D hamiltonian = model.game.running_cost(player, time, x, u) + model.penalty(player, time, x);
    double* gradient = at.gradients + player * size;
    write_derivatives(hamiltonian, at.costs + player, gradient);
    for (int i = 0; i < n; ++i) {
      const double costate = at.costates[player * n + i];
      if (costate != 0) hamiltonian += rates[i] * costate;
    }
    double value = 0;
    write_derivatives(hamiltonian, &value, gradient);
    if constexpr (WithHessians) write_hessian(hamiltonian, at.hessians + player * size * size);
  }
}

template <class G>
void terminal_hessians(const G& game, const double* state, double* hessians) {
  constexpr int n = num_states<G>;
  const auto x = as_variables<SecondOrder<double, n>, n>(state);
  for (int player = 0; player < num_players<G>; ++player) {
    write_hessian(game.terminal_cost(player, x), hessians + player * n * n);
  }
}

}  // namespace emp::detail
