#include "emp/game.hpp"

namespace emp {
namespace {

/// One aircraft evades another of the same speed, whose place and heading are the state. It has no
/// costs, so it is for the method reach. The numbers are those of Bansal and Tomlin (2021).
struct Air3D {
  static constexpr auto states = names("x", "y", "psi");
  static constexpr auto periodic = names("psi");
  static constexpr auto controls = per_player(names("u"), names("d"));
  static constexpr auto constraints = names("collision");

  double speed = 0.75;
  double radius = 0.25;

  void parameters(auto& bind) {
    bind("speed", speed, positive);
    bind("radius", radius, positive);
  }

  template <class T>
  EMP_HD Vec<T, 3> dynamics(T /*t*/, const Vec<T, 3>& state, const Vec<T, 2>& turns) const {
    const auto& [x, y, psi] = state;
    const auto& [u, d] = turns;
    return {speed * (cos(psi) - 1) + u * y, speed * sin(psi) - u * x, d - u};
  }

  template <class T>
  EMP_HD Vec<T, 1> gaps(int /*player*/, T /*t*/, const Vec<T, 3>& state) const {
    return {norm(state[0], state[1]) - radius};
  }

  void draw(auto& canvas, const Vec<double, 3>& state) const {
    const char* view = "As the evader sees it";
    canvas.body(view, "evader", {0, 0}, radius / 2);
    canvas.body(view, "pursuer", {state[0], state[1]}, radius / 2);
  }
};

EMP_REGISTER_GAME(Air3D, "air3d");

}  // namespace
}  // namespace emp
