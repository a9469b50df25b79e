#include "emp/game.hpp"

namespace emp {
namespace {

/// A chaser and a runner with drag, in relative coordinates. One gains by a short distance and the
/// other by a long one, and neither may touch the other.
struct Tag {
  static constexpr auto states = names("x", "y", "vx_1", "vy_1", "vx_2", "vy_2");
  static constexpr auto controls = per_player(names("ax_1", "ay_1"), names("ax_2", "ay_2"));
  static constexpr auto constraints = names("contact");

  double drag = 0.5;

  void parameters(auto& bind) { bind("drag", drag, non_negative); }

  template <class T>
  EMP_HD Vec<T, 6> dynamics(T /*t*/, const Vec<T, 6>& state, const Vec<T, 4>& u) const {
    const auto& [x, y, vx1, vy1, vx2, vy2] = state;
    return {vx2 - vx1,         vy2 - vy1,         u[0] - drag * vx1,
            u[1] - drag * vy1, u[2] - drag * vx2, u[3] - drag * vy2};
  }

  template <class T>
  EMP_HD T running_cost(int player, T /*t*/, const Vec<T, 6>& state, const Vec<T, 4>& u) const {
    const auto& [ax, ay] = part<2>(u, player);
    const T apart = norm(state[0], state[1]);
    return square(ax) + square(ay) + (player == 0 ? 0.5 * square(apart) : 8 * exp(-apart / 3));
  }

  template <class T>
  EMP_HD T terminal_cost(int player, const Vec<T, 6>& state) const {
    return player == 0 ? square(state[0]) + square(state[1]) : T(0);
  }

  template <class T>
  EMP_HD Vec<T, 1> gaps(int /*player*/, T /*t*/, const Vec<T, 6>& state) const {
    return {norm(state[0], state[1]) - 1};
  }
};

EMP_REGISTER_GAME(Tag, "tag");

}  // namespace
}  // namespace emp
