#include "emp/game.hpp"

namespace emp {
namespace {

/// Two aircraft, in the first one's frame. Each wants to end on the heading that it began with, and
/// h is its change of heading so far. Most starts never come close.
struct Aircraft {
  static constexpr auto states = names("x", "y", "psi", "h_1", "h_2");
  static constexpr auto periodic = names("psi");
  static constexpr auto controls = per_player(names("w_1"), names("w_2"));
  static constexpr auto constraints = names("separation");

  double speed = 5;
  double radius = 5;

  void parameters(auto& bind) {
    bind("speed", speed, positive);
    bind("radius", radius, positive);
  }

  template <class T>
  EMP_HD Vec<T, 5> dynamics(T /*t*/, const Vec<T, 5>& state, const Vec<T, 2>& u) const {
    const auto& [x, y, psi, h1, h2] = state;
    return {speed * (cos(psi) - 1) + u[0] * y, speed * sin(psi) - u[0] * x, u[1] - u[0], u[0],
            u[1]};
  }

  template <class T>
  EMP_HD T running_cost(int player, T /*t*/, const Vec<T, 5>& /*state*/, const Vec<T, 2>& u) const {
    return square(u[player]);
  }

  template <class T>
  EMP_HD T terminal_cost(int player, const Vec<T, 5>& state) const {
    return 10 * (1 - cos(state[3 + player]));
  }

  template <class T>
  EMP_HD Vec<T, 1> gaps(int /*player*/, T /*t*/, const Vec<T, 5>& state) const {
    return {norm(state[0], state[1]) - radius};
  }

  void draw(auto& canvas, const Vec<double, 5>& state) const {
    canvas.axes("From the first aircraft", {"ahead", "to the left"});
    canvas.point("From the first aircraft", "aircraft 2", {state[0], state[1]});
    canvas.circle("From the first aircraft", 0, 0, radius);
  }
};

EMP_REGISTER_GAME(Aircraft, "aircraft");

}  // namespace
}  // namespace emp
