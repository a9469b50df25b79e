#include "emp/game.hpp"

namespace emp {
namespace {

/// Four walkers cross a square from its four sides. They steer their velocities.
struct FourWalkers {
  static constexpr auto states = names("x_1", "y_1", "x_2", "y_2", "x_3", "y_3", "x_4", "y_4");
  static constexpr auto controls = per_player(names("vx_1", "vy_1"), names("vx_2", "vy_2"),
                                              names("vx_3", "vy_3"), names("vx_4", "vy_4"));
  static constexpr auto constraints = names("left", "opposite", "right");

  Vec<double, 8> goals{4, 0, 0, 4, -4, 0, 0, -4};  // m

  void parameters(auto& bind) { bind("goals", goals); }

  template <class T>
  EMP_HD Vec<T, 8> dynamics(T /*t*/, const Vec<T, 8>& /*state*/, const Vec<T, 8>& u) const {
    return u;
  }

  template <class T>
  EMP_HD T running_cost(int player, T /*t*/, const Vec<T, 8>& /*state*/, const Vec<T, 8>& u) const {
    const auto& [vx, vy] = part<2>(u, player);
    return square(vx) + square(vy);
  }

  template <class T>
  EMP_HD T terminal_cost(int player, const Vec<T, 8>& state) const {
    const auto& [x, y] = part<2>(state, player);
    const auto& [goal_x, goal_y] = part<2>(goals, player);
    return 2 * (square(x - goal_x) + square(y - goal_y));
  }

  template <class T>
  EMP_HD Vec<T, 3> gaps(int player, T /*t*/, const Vec<T, 8>& state) const {
    Vec<T, 3> to_others;
    for (int k = 0; k < 3; ++k) {
      const auto& [x, y] = part<2>(state, (player + 1 + k) % 4);
      to_others[k] = norm(state[2 * player] - x, state[2 * player + 1] - y) - 0.7;
    }
    return to_others;
  }
};

EMP_REGISTER_GAME(FourWalkers, "four_walkers");

}  // namespace
}  // namespace emp
