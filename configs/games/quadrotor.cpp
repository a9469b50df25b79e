#include "emp/game.hpp"

namespace emp {
namespace {

/// One player flies a planar quadrotor over a round obstacle. Its torque reaches its position
/// through four integrators.
struct Quadrotor {
  static constexpr auto states = names("x", "z", "tilt", "vx", "vz", "spin");
  static constexpr auto controls = per_player(names("thrust", "torque"));
  static constexpr auto constraints = names("obstacle", "ground");

  Vec<double, 2> goal{4, 1};  // m

  void parameters(auto& bind) { bind("goal", goal); }

  template <class T>
  EMP_HD Vec<T, 6> dynamics(T /*t*/, const Vec<T, 6>& state, const Vec<T, 2>& u) const {
    const auto& [x, z, tilt, vx, vz, spin] = state;
    return {vx, vz, spin, -u[0] * sin(tilt), u[0] * cos(tilt) - 9.81, u[1]};
  }

  template <class T>
  EMP_HD T running_cost(int /*player*/, T /*t*/, const Vec<T, 6>& /*state*/,
                        const Vec<T, 2>& u) const {
    return square(u[0] - 9.81) + 0.5 * square(u[1]);
  }

  template <class T>
  EMP_HD T terminal_cost(int /*player*/, const Vec<T, 6>& state) const {
    const auto& [x, z, tilt, vx, vz, spin] = state;
    return 50 * (square(x - goal[0]) + square(z - goal[1]) + square(tilt)) +
           10 * (square(vx) + square(vz) + square(spin));
  }

  template <class T>
  EMP_HD Vec<T, 2> gaps(int /*player*/, T /*t*/, const Vec<T, 6>& state) const {
    return {norm(state[0], state[1] - 0.5) - 1.5, state[1]};
  }
};

EMP_REGISTER_GAME(Quadrotor, "quadrotor");

}  // namespace
}  // namespace emp
