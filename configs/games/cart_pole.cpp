#include "emp/game.hpp"

namespace emp {
namespace {

/// A cart carries an upright pole to the end of its rail, and may neither overrun nor tip it far.
struct CartPole {
  static constexpr auto states = names("x", "v", "angle", "spin");
  static constexpr auto controls = per_player(names("force"));
  static constexpr auto constraints = names("rail", "forward", "backward");

  double cart = 1;      // kg
  double bob = 0.3;     // kg
  double length = 0.8;  // m

  void parameters(auto& bind) {
    bind("cart", cart, positive);
    bind("bob", bob, positive);
    bind("length", length, positive);
  }

  template <class T>
  EMP_HD Vec<T, 4> dynamics(T /*t*/, const Vec<T, 4>& state, const Vec<T, 1>& u) const {
    constexpr double gravity = 9.81;
    const auto& [x, v, angle, spin] = state;
    const T push = (u[0] + bob * sin(angle) * (length * square(spin) - gravity * cos(angle))) /
                   (cart + bob * square(sin(angle)));
    return {v, push, spin, (gravity * sin(angle) - push * cos(angle)) / length};
  }

  template <class T>
  EMP_HD T running_cost(int /*player*/, T /*t*/, const Vec<T, 4>& state, const Vec<T, 1>& u) const {
    return 0.05 * square(u[0]) + 2 * square(state[0]) + square(state[2]);
  }

  template <class T>
  EMP_HD T terminal_cost(int /*player*/, const Vec<T, 4>& state) const {
    return 50 * (square(state[0]) + square(state[2])) + 5 * (square(state[1]) + square(state[3]));
  }

  template <class T>
  EMP_HD Vec<T, 3> gaps(int /*player*/, T /*t*/, const Vec<T, 4>& state) const {
    return {0.3 - state[0], 0.25 - state[2], 0.25 + state[2]};
  }
};

EMP_REGISTER_GAME(CartPole, "cart_pole");

}  // namespace
}  // namespace emp
