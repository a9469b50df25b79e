#include "emp/game.hpp"

namespace emp {
namespace {

/// Two carts share a rail, and each balances a pole while it moves to its own goal. The poles are
/// unstable, and the goals lie closer together than the carts may come.
struct Pendulums {
  static constexpr auto states =
      names("x_1", "v_1", "angle_1", "spin_1", "x_2", "v_2", "angle_2", "spin_2");
  static constexpr auto controls = per_player(names("a_1"), names("a_2"));
  static constexpr auto constraints = names("spacing");

  double length = 2;                // m
  Vec<double, 2> goals{-0.3, 0.3};  // m

  void parameters(auto& bind) {
    bind("length", length, positive);
    bind("goals", goals);
  }

  template <class T>
  EMP_HD Vec<T, 8> dynamics(T /*t*/, const Vec<T, 8>& state, const Vec<T, 2>& u) const {
    Vec<T, 8> rates;
    for (int cart = 0; cart < 2; ++cart) {
      const auto& [x, v, angle, spin] = part<4>(state, cart);
      set_part<4>(rates, cart,
                  {v, u[cart], spin, (9.81 * sin(angle) - u[cart] * cos(angle)) / length});
    }
    return rates;
  }

  template <class T>
  EMP_HD T running_cost(int player, T /*t*/, const Vec<T, 8>& state, const Vec<T, 2>& u) const {
    const auto& [x, v, angle, spin] = part<4>(state, player);
    return 0.5 * square(u[player]) + square(x - goals[player]) + 10 * square(angle);
  }

  template <class T>
  EMP_HD T terminal_cost(int player, const Vec<T, 8>& state) const {
    const auto& [x, v, angle, spin] = part<4>(state, player);
    return 20 * (square(x - goals[player]) + square(v)) + 200 * square(angle) + 50 * square(spin);
  }

  template <class T>
  EMP_HD Vec<T, 1> gaps(int /*player*/, T /*t*/, const Vec<T, 8>& state) const {
    return {state[4] - state[0] - 0.8};
  }
};

EMP_REGISTER_GAME(Pendulums, "pendulums");

}  // namespace
}  // namespace emp
