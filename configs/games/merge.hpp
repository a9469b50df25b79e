#pragma once

#include "emp/game.hpp"

namespace emp {

/// N cars in two lanes merge into the upper one, as in the benchmark of Zhang and Tsiotras (2026).
/// Their cost is for a step of 0.2 s. Each car also gains by the others' progress, which no car can
/// change in open loop. So `progress` leaves the equilibria as they are, and decides only which of
/// them has the least summed cost.
template <int N>
struct Merge {
  double distance = 2;
  double progress = 1;

  void parameters(auto& bind) {
    bind("distance", distance, positive);
    bind("progress", progress, non_negative);
  }

  template <class T>
  EMP_HD Vec<T, 4 * N> dynamics(T /*t*/, const Vec<T, 4 * N>& state, const Vec<T, 2 * N>& u) const {
    Vec<T, 4 * N> rates;
    for (int car = 0; car < N; ++car) {
      const auto& [x, y, v, psi] = part<4>(state, car);
      const auto& [a, steer] = part<2>(u, car);
      const T slip = atan(tan(steer) / 2);
      set_part<4>(rates, car, {v * cos(psi + slip), v * sin(psi + slip), a, v * sin(slip)});
    }
    return rates;
  }

  template <class T>
  EMP_HD T running_cost(int player, T /*t*/, const Vec<T, 4 * N>& state,
                        const Vec<T, 2 * N>& u) const {
    const auto& [a, steer] = part<2>(u, player);
    return 5 * (terminal_cost(player, state) + 0.3 * (square(a) + square(steer)));
  }

  template <class T>
  EMP_HD T terminal_cost(int player, const Vec<T, 4 * N>& state) const {
    const auto& [x, y, v, psi] = part<4>(state, player);
    T cost = 0.1 * square(y - 1) + 0.01 * square(v - 2) + square(psi);
    for (int k = 1; k < N; ++k) cost -= progress * state[4 * ((player + k) % N)];
    return cost;
  }

  template <class T>
  EMP_HD Vec<T, N - 1> gaps(int player, T /*t*/, const Vec<T, 4 * N>& state) const {
    Vec<T, N - 1> to_others;
    for (int k = 1; k < N; ++k) {
      const T* own = &state[4 * player];
      const T* other = &state[4 * ((player + k) % N)];
      to_others[k - 1] = norm(own[0] - other[0], own[1] - other[1]) - distance;
    }
    return to_others;
  }

  void draw(auto& canvas, const Vec<double, 4 * N>& state) const {
    for (int car = 0; car < N; ++car)
      canvas.body("The road", "car " + std::to_string(car + 1),
                  {state[4 * car], state[4 * car + 1]}, distance / 2);
  }
};

}  // namespace emp
