#include "emp/games/register.hpp"

namespace emp {
namespace {

/// Case 2: two cars meet head-on and want the same lane. Each measures px from its own end.
///
///     ṗ = v (cos ψ, sin ψ),   ψ̇ = ω,   v̇ = u
///     l = k ω² + u²,   g = -α px + (v - cruise_speed)² + (py - lane_y)²
struct NarrowRoad {
  static constexpr auto states =
      names("px_1", "py_1", "psi_1", "v_1", "px_2", "py_2", "psi_2", "v_2");
  static constexpr auto controls = per_player(names("omega_1", "u_1"), names("omega_2", "u_2"));
  static constexpr auto constraints = names("collision");
  static constexpr auto symmetry = swap_halves;
  static constexpr bool has_standard_units = true;  // The defaults are the paper's.

  double road_length = 70.0;      // m
  double lane_y = 4.0;            // m
  double cruise_speed = 18.0;     // m/s
  double steering_cost = 100.0;   // k
  double progress_reward = 1e-6;  // α
  double radius = 1.5;            // m; the cars collide at this distance

  void parameters(auto& bind) {
    bind("road_length", road_length, positive);
    bind("lane_y", lane_y);
    bind("cruise_speed", cruise_speed);
    bind("steering_cost", steering_cost, positive);
    bind("progress_reward", progress_reward);
    bind("radius", radius, positive);
  }

  template <class T>
  EMP_HD Vec<T, 8> dynamics(T /*t*/, const Vec<T, 8>& x, const Vec<T, 4>& u) const {
    const auto& [px1, py1, psi1, v1, px2, py2, psi2, v2] = x;
    return {v1 * cos(psi1), v1 * sin(psi1), u[0], u[1], v2 * cos(psi2), v2 * sin(psi2), u[2], u[3]};
  }

  template <class T>
  EMP_HD T running_cost(int player, T /*t*/, const Vec<T, 8>& /*x*/, const Vec<T, 4>& u) const {
    const auto& [omega, acceleration] = part<2>(u, player);
    return steering_cost * square(omega) + square(acceleration);
  }

  template <class T>
  EMP_HD T terminal_cost(int player, const Vec<T, 8>& x) const {
    const auto& [px, py, psi, v] = part<4>(x, player);
    return -progress_reward * px + square(v - cruise_speed) + square(py - lane_y);
  }

  template <class T>
  EMP_HD Vec<T, 1> gaps(int /*player*/, T /*t*/, const Vec<T, 8>& x) const {
    const auto& [px1, py1, psi1, v1, px2, py2, psi2, v2] = x;
    return {norm(road_length - px2 - px1, py2 - py1) - radius};
  }

  void draw(auto& canvas, const Vec<double, 8>& x) const {
    canvas.axes("The road", {"along the road, m", "across the road, m"});
    canvas.body("The road", "car 1", {x[0], x[1]}, radius / 2);
    canvas.body("The road", "car 2", {road_length - x[4], x[5]}, radius / 2);
  }

  /// They pass on either side.
  static std::vector<Vec<double, 4>> guesses() { return {{0.3, 0, -0.3, 0}, {-0.3, 0, 0.3, 0}}; }
};

EMP_REGISTER_GAME(NarrowRoad, "narrow_road");

}  // namespace
}  // namespace emp
