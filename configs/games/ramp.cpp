#include "emp/game.hpp"

namespace emp {
namespace {

/// The second car joins a highway from a ramp that tapers shut. Five constraints act on each car,
/// and the edges are for its centre.
struct Ramp {
  static constexpr auto states = names("x_1", "y_1", "psi_1", "v_1", "x_2", "y_2", "psi_2", "v_2");
  static constexpr auto controls = per_player(names("a_1", "steer_1"), names("a_2", "steer_2"));
  static constexpr auto constraints =
      names("collision", "left_edge", "right_edge", "ramp_end", "speed_limit");

  double wheelbase = 2.7;  // m
  double ramp_end = 90;    // m
  double limit = 30;       // m/s
  double cruise = 27;      // m/s

  void parameters(auto& bind) {
    bind("wheelbase", wheelbase, positive);
    bind("ramp_end", ramp_end);
    bind("limit", limit, positive);
    bind("cruise", cruise);
  }

  template <class T>
  EMP_HD Vec<T, 8> dynamics(T /*t*/, const Vec<T, 8>& state, const Vec<T, 4>& u) const {
    const auto& [x1, y1, psi1, v1, x2, y2, psi2, v2] = state;
    return {v1 * cos(psi1), v1 * sin(psi1), v1 * tan(u[1]) / wheelbase, u[0],
            v2 * cos(psi2), v2 * sin(psi2), v2 * tan(u[3]) / wheelbase, u[2]};
  }

  template <class T>
  EMP_HD T running_cost(int player, T /*t*/, const Vec<T, 8>& state, const Vec<T, 4>& u) const {
    const auto& [x, y, psi, v] = part<4>(state, player);
    const auto& [a, steer] = part<2>(u, player);
    return square(a) + square(square(v) * steer / wheelbase) + 0.1 * square(v - cruise);
  }

  template <class T>
  EMP_HD T terminal_cost(int player, const Vec<T, 8>& state) const {
    const auto& [x, y, psi, v] = part<4>(state, player);
    return 5 * square(y) + 500 * square(psi);
  }

  template <class T>
  EMP_HD Vec<T, 5> gaps(int player, T /*t*/, const Vec<T, 8>& state) const {
    const auto& [x, y, psi, v] = part<4>(state, player);
    const T apart = norm((state[0] - state[4]) / 6, (state[1] - state[5]) / 2.2);
    return {2.2 * (apart - 1), 0.95 - y, y + (player == 0 ? 0.95 : 4.65),
            y + 0.95 + max(T(0), 0.15 * (ramp_end - x)), limit - v};
  }

  void draw(auto& canvas, const Vec<double, 8>& state) const {
    canvas.axes("The road", {"along the road, m", "across the road, m"});
    canvas.point("The road", "highway", {state[0], state[1]});
    canvas.point("The road", "ramp", {state[4], state[5]});
  }
};

EMP_REGISTER_GAME(Ramp, "ramp");

}  // namespace
}  // namespace emp
