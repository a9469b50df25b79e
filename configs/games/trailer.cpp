#include "emp/game.hpp"

namespace emp {
namespace {

/// One player reverses a truck so that its trailer ends on the line y = 0. The steering reaches the
/// trailer through a chain of four integrators, and the hitch is unstable.
struct Trailer {
  static constexpr auto states = names("y", "heading", "hitch", "steer");
  static constexpr auto controls = per_player(names("steer_rate"));
  static constexpr auto constraints = names("jackknife");

  double speed = -1.5;        // m/s
  double wheelbase = 3.5;     // m
  double trailer_length = 6;  // m

  void parameters(auto& bind) {
    bind("speed", speed);
    bind("wheelbase", wheelbase, positive);
    bind("trailer_length", trailer_length, positive);
  }

  template <class T>
  EMP_HD Vec<T, 4> dynamics(T /*t*/, const Vec<T, 4>& state, const Vec<T, 1>& u) const {
    const auto& [y, heading, hitch, steer] = state;
    const T swing = speed * sin(hitch) / trailer_length;
    return {speed * cos(hitch) * sin(heading), swing, speed * tan(steer) / wheelbase - swing, u[0]};
  }

  template <class T>
  EMP_HD T running_cost(int /*player*/, T /*t*/, const Vec<T, 4>& state, const Vec<T, 1>& u) const {
    return 10 * square(u[0]) + square(state[3]) + 0.02 * square(state[0]);
  }

  template <class T>
  EMP_HD T terminal_cost(int /*player*/, const Vec<T, 4>& state) const {
    const auto& [y, heading, hitch, steer] = state;
    return 10 * square(y) + 100 * (square(heading) + square(hitch));
  }

  template <class T>
  EMP_HD Vec<T, 1> gaps(int /*player*/, T /*t*/, const Vec<T, 4>& state) const {
    return {0.36 - square(state[2])};
  }
};

EMP_REGISTER_GAME(Trailer, "trailer");

}  // namespace
}  // namespace emp
