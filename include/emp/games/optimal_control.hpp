#pragma once

/// A player's optimal control: the point of its box that minimises the Hamiltonian q·f + l.
///
/// Projected Newton finds it. For affine dynamics with a quadratic cost the first step is the
/// closed form, and where the Hamiltonian is linear that step goes to a bound (bang-bang).

#include "emp/games/model.hpp"

namespace emp {
namespace detail {

template <class T>
EMP_HD T clamp(T x, T lowest, T highest) {
  if (x < lowest) return lowest;
  return x > highest ? highest : x;
}

template <class G, class D, class T>
EMP_HD D hamiltonian(const G& game, int player, const D& time, const StateOf<G, D>& x,
                     const ControlOf<G, D>& u, const T* costate, bool counts_cost) {
  const auto rates = game.dynamics(time, x, u);
  D sum = counts_cost ? game.running_cost(player, time, x, u) : D(0);
  EMP_UNROLL
  for (int i = 0; i < num_states<G>; ++i) sum += rates[i] * costate[i];
  return sum;
}

/// The step in [lowest, highest] that minimises the quadratic model of `h`, by coordinate descent.
template <class T, int M>
EMP_HD Vec<T, M> newton_step(const SecondOrder<T, M>& h, const Vec<T, M>& lowest,
                             const Vec<T, M>& highest) {
  constexpr int max_sweeps = M == 1 ? 1 : 100;
  Vec<T, M> step{};
  for (int sweep = 0; sweep < max_sweeps; ++sweep) {
    bool has_moved = false;
    for (int j = 0; j < M; ++j) {
      T slope = h.d[j].value;
      for (int k = 0; k < M; ++k) slope += k == j ? T(0) : h.d[j].d[k] * step[k];
      const T curvature = h.d[j].d[j];
      T next = 0;
      if (curvature > 0) {
        next = clamp(-slope / curvature, lowest[j], highest[j]);
      } else if (slope != 0 || curvature < 0) {
        next = slope > 0 ? lowest[j] : highest[j];
      }
      has_moved = has_moved || next != step[j];
      step[j] = next;
    }
    if (!has_moved) break;
  }
  return step;
}

}  // namespace detail

/// Writes the player's entries of `controls`. With `counts_cost` false it minimises q·f alone.
template <int Player, class G, class T>
EMP_HD void optimal_control(const Model<G>& model, T time, const T* state, const T* costate,
                            bool counts_cost, T* controls) {
  constexpr int count = decltype(G::controls)::template count<Player>;
  constexpr int offset = decltype(G::controls)::template offset<Player>;
  constexpr int max_iterations = 40;
  // Newton's error is about the square of its last step.
  constexpr T last_step = sizeof(T) == sizeof(float) ? T(2e-3) : T(1e-7);
  using D = SecondOrder<T, count>;

  const auto x = as_constants<D, num_states<G>>(state);
  ControlOf<G, D> u;
  for (int k = 0; k < num_controls<G>; ++k) {
    u[k] = D((model.lowest_control[k] + model.highest_control[k]) / 2);
  }

  Vec<T, count> accepted;
  Vec<T, count> step{};
  for (int j = 0; j < count; ++j) accepted[j] = u[offset + j].value.value;
  T least = 0;
  for (int iteration = 0; iteration < max_iterations; ++iteration) {
    for (int j = 0; j < count; ++j) u[offset + j] = D::variable(accepted[j] + step[j], j);
    const D hamiltonian =
        detail::hamiltonian(model.game, Player, D(time), x, u, costate, counts_cost);

    if (iteration > 0 && hamiltonian.value.value > least) {
      for (int j = 0; j < count; ++j) step[j] /= 2;
    } else {
      least = hamiltonian.value.value;
      Vec<T, count> lowest;
      Vec<T, count> highest;
      for (int j = 0; j < count; ++j) {
        accepted[j] += step[j];
        lowest[j] = T(model.lowest_control[offset + j]) - accepted[j];
        highest[j] = T(model.highest_control[offset + j]) - accepted[j];
      }
      step = detail::newton_step(hamiltonian, lowest, highest);
    }

    bool is_moving = false;
    for (int j = 0; j < count; ++j) {
      const T width = T(model.highest_control[offset + j] - model.lowest_control[offset + j]);
      is_moving = is_moving || std::abs(step[j]) > last_step * width;
    }
    if (!is_moving) break;
  }
  for (int j = 0; j < count; ++j) {
    controls[offset + j] = detail::clamp(accepted[j] + step[j], T(model.lowest_control[offset + j]),
                                         T(model.highest_control[offset + j]));
  }
}

}  // namespace emp
