#include "emp/game.hpp"

namespace emp {
namespace {

/// Three robots cross a circle, and would all reach its centre together.
struct ThreeRobots {
  static constexpr auto states = names("x_1", "y_1", "vx_1", "vy_1", "x_2", "y_2", "vx_2", "vy_2",
                                       "x_3", "y_3", "vx_3", "vy_3");
  static constexpr auto controls =
      per_player(names("ax_1", "ay_1"), names("ax_2", "ay_2"), names("ax_3", "ay_3"));
  static constexpr auto constraints = names("next", "previous");

  Vec<double, 6> goals{3, 0, -1.5, 2.6, -1.5, -2.6};
  double diameter = 1;

  void parameters(auto& bind) {
    bind("goals", goals);
    bind("diameter", diameter, positive);
  }

  template <class T>
  EMP_HD Vec<T, 12> dynamics(T /*t*/, const Vec<T, 12>& state, const Vec<T, 6>& u) const {
    Vec<T, 12> rates;
    for (int robot = 0; robot < 3; ++robot) {
      const auto& [x, y, vx, vy] = part<4>(state, robot);
      const auto& [ax, ay] = part<2>(u, robot);
      set_part<4>(rates, robot, {vx, vy, ax, ay});
    }
    return rates;
  }

  template <class T>
  EMP_HD T running_cost(int player, T /*t*/, const Vec<T, 12>& /*state*/,
                        const Vec<T, 6>& u) const {
    const auto& [ax, ay] = part<2>(u, player);
    return square(ax) + square(ay);
  }

  template <class T>
  EMP_HD T terminal_cost(int player, const Vec<T, 12>& state) const {
    const auto& [x, y, vx, vy] = part<4>(state, player);
    const auto& [goal_x, goal_y] = part<2>(goals, player);
    return 5 * (square(x - goal_x) + square(y - goal_y) + square(vx) + square(vy));
  }

  template <class T>
  EMP_HD Vec<T, 2> gaps(int player, T /*t*/, const Vec<T, 12>& state) const {
    Vec<T, 2> to_others;
    for (int k = 0; k < 2; ++k) {
      const int other = (player + 1 + k) % 3;
      to_others[k] =
          norm(state[4 * player] - state[4 * other], state[4 * player + 1] - state[4 * other + 1]) -
          diameter;
    }
    return to_others;
  }

  void draw(auto& canvas, const Vec<double, 12>& state) const {
    for (int robot = 0; robot < 3; ++robot)
      canvas.body("The floor", "robot " + std::to_string(robot + 1),
                  {state[4 * robot], state[4 * robot + 1]}, diameter / 2);
  }
};

EMP_REGISTER_GAME(ThreeRobots, "three_robots");

}  // namespace
}  // namespace emp
