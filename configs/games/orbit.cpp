#include "emp/game.hpp"

namespace emp {
namespace {

/// Two spacecraft swap stations along their orbit, in planar Clohessy-Wiltshire dynamics. The units
/// are SI, so the numbers span nine orders of magnitude, and the terminal cost is stiff.
struct Orbit {
  static constexpr auto states = names("x_1", "y_1", "vx_1", "vy_1", "x_2", "y_2", "vx_2", "vy_2");
  static constexpr auto controls = per_player(names("ax_1", "ay_1"), names("ax_2", "ay_2"));
  static constexpr auto constraints = names("keep_out");

  double rate = 0.00113;               // rad/s, of the orbit
  double keep_out = 50;                // m
  Vec<double, 2> stations{100, -100};  // m

  void parameters(auto& bind) {
    bind("rate", rate, positive);
    bind("keep_out", keep_out, positive);
    bind("stations", stations);
  }

  template <class T>
  EMP_HD Vec<T, 8> dynamics(T /*t*/, const Vec<T, 8>& state, const Vec<T, 4>& u) const {
    const auto& [x1, y1, vx1, vy1, x2, y2, vx2, vy2] = state;
    return {vx1, vy1, rate * (3 * rate * x1 + 2 * vy1) + u[0], u[1] - 2 * rate * vx1,
            vx2, vy2, rate * (3 * rate * x2 + 2 * vy2) + u[2], u[3] - 2 * rate * vx2};
  }

  template <class T>
  EMP_HD T running_cost(int player, T /*t*/, const Vec<T, 8>& /*state*/, const Vec<T, 4>& u) const {
    const auto& [ax, ay] = part<2>(u, player);
    return square(ax) + square(ay);
  }

  template <class T>
  EMP_HD T terminal_cost(int player, const Vec<T, 8>& state) const {
    const auto& [x, y, vx, vy] = part<4>(state, player);
    return 1e-6 * (square(x) + square(y - stations[player])) + 0.1 * (square(vx) + square(vy));
  }

  template <class T>
  EMP_HD Vec<T, 1> gaps(int /*player*/, T /*t*/, const Vec<T, 8>& state) const {
    return {norm(state[0] - state[4], state[1] - state[5]) - keep_out};
  }

  void draw(auto& canvas, const Vec<double, 8>& state) const {
    canvas.axes("The orbit's frame", {"along the orbit, m", "outward, m"});
    canvas.body("The orbit's frame", "craft 1", {state[1], state[0]}, keep_out / 2);
    canvas.body("The orbit's frame", "craft 2", {state[5], state[4]}, keep_out / 2);
  }
};

EMP_REGISTER_GAME(Orbit, "orbit");

}  // namespace
}  // namespace emp
