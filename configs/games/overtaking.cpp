#include "emp/game.hpp"

namespace emp {
namespace {

/// A fast car passes a slow one that weaves toward the middle of a two-lane road, and returns to
/// its lane.
struct Overtaking {
  static constexpr auto states = names("x_1", "y_1", "psi_1", "v_1", "x_2", "y_2", "psi_2", "v_2");
  static constexpr auto controls = per_player(names("a_1", "w_1"), names("a_2", "w_2"));
  static constexpr auto constraints = names("collision", "road");

  Vec<double, 2> speeds{22, 14};  // m/s

  void parameters(auto& bind) { bind("speeds", speeds); }

  template <class T>
  EMP_HD Vec<T, 8> dynamics(T /*t*/, const Vec<T, 8>& state, const Vec<T, 4>& u) const {
    Vec<T, 8> rates;
    for (int car = 0; car < 2; ++car) {
      const auto& [x, y, psi, v] = part<4>(state, car);
      const auto& [a, w] = part<2>(u, car);
      set_part<4>(rates, car, {v * cos(psi), v * sin(psi), w, a});
    }
    return rates;
  }

  template <class T>
  EMP_HD T running_cost(int player, T /*t*/, const Vec<T, 8>& state, const Vec<T, 4>& u) const {
    const auto& [x, y, psi, v] = part<4>(state, player);
    const auto& [a, w] = part<2>(u, player);
    return square(a) + 200 * square(w) + square(v - speeds[player]) +
           (player == 0 ? 0.3 : 3) * square(y);
  }

  template <class T>
  EMP_HD T terminal_cost(int player, const Vec<T, 8>& state) const {
    const auto& [x, y, psi, v] = part<4>(state, player);
    return 3 * square(y) + 300 * square(psi);
  }

  template <class T>
  EMP_HD Vec<T, 2> gaps(int player, T /*t*/, const Vec<T, 8>& state) const {
    const T y = part<4>(state, player)[1];
    return {2 * (norm((state[0] - state[4]) / 6, (state[1] - state[5]) / 2) - 1),
            min(y + 1, 4.5 - y)};
  }
};

EMP_REGISTER_GAME(Overtaking, "overtaking");

}  // namespace
}  // namespace emp
