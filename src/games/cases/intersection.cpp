#include "emp/games/register.hpp"

namespace emp {
namespace {

/// Case 1: two cars approach an uncontrolled crossing, each along its own road.
///
///     ḋ = v,   v̇ = u,   l = u²,   g = -α d + (v - cruise_speed)²
struct Intersection {
  static constexpr auto states = names("d_1", "v_1", "d_2", "v_2");
  static constexpr auto controls = per_player(names("u_1"), names("u_2"));
  static constexpr auto constraints = names("collision");
  static constexpr auto symmetry = swap_halves;
  static constexpr bool has_standard_units = true;  // The defaults are the paper's.

  double cruise_speed = 18.0;     // m/s
  double progress_reward = 1e-6;  // α
  double centre = 36.5;           // m along either road
  double radius = 2.25;           // m; the cars collide when both are this close to the centre
  double penalty_sharpness = 5;   // 1/m

  void parameters(auto& bind) {
    bind("cruise_speed", cruise_speed);
    bind("progress_reward", progress_reward);
    bind("centre", centre);
    bind("radius", radius, positive);
    bind("penalty_sharpness", penalty_sharpness, positive);
  }

  template <class T>
  EMP_HD Vec<T, 4> dynamics(T /*t*/, const Vec<T, 4>& x, const Vec<T, 2>& u) const {
    const auto& [d1, v1, d2, v2] = x;
    return {v1, u[0], v2, u[1]};
  }

  template <class T>
  EMP_HD T running_cost(int player, T /*t*/, const Vec<T, 4>& /*x*/, const Vec<T, 2>& u) const {
    return square(u[player]);
  }

  template <class T>
  EMP_HD T terminal_cost(int player, const Vec<T, 4>& x) const {
    const auto& [d, v] = part<2>(x, player);
    return -progress_reward * d + square(v - cruise_speed);
  }

  template <class T>
  EMP_HD Vec<T, 1> gaps(int /*player*/, T /*t*/, const Vec<T, 4>& x) const {
    const auto& [d1, v1, d2, v2] = x;
    return {max(abs(d1 - centre), abs(d2 - centre)) - radius};
  }

  // The gap has corners, so the paper smooths each car's occupancy instead (B.1).
  template <class T>
  EMP_HD T constraint(int /*player*/, T /*t*/, const Vec<T, 4>& x) const {
    return 100 * both_inside(x, 1.0) - 24;
  }

  template <class T>
  EMP_HD T penalty(int /*player*/, T /*t*/, const Vec<T, 4>& x) const {
    return both_inside(x, penalty_sharpness);
  }

  template <class T>
  EMP_HD T both_inside(const Vec<T, 4>& x, double sharpness) const {
    const auto inside = [&](const T& d) {
      return sigmoid(sharpness * (d - (centre - radius))) *
             sigmoid(sharpness * (centre + radius - d));
    };
    return inside(x[0]) * inside(x[2]);
  }

  void draw(auto& canvas, const Vec<double, 4>& x) const {
    const char* roads = "The crossing: the cars collide if both are in the box";
    canvas.point(roads, "car 1", {x[0], centre});
    canvas.point(roads, "car 2", {centre, x[2]});
    const char* plane = "d_2 against d_1, with the collision box";
    canvas.point(plane, "both cars", {x[0], x[2]});
    for (const char* view : {roads, plane}) {
      canvas.axes(view, {"d_1: along car 1's road, m", "d_2: along car 2's road, m"});
      canvas.box(view, centre - radius, centre - radius, centre + radius, centre + radius);
    }
  }

  /// Either car goes first.
  static std::vector<Vec<double, 2>> guesses() { return {{10, -5}, {-5, 10}, {0, 0}}; }
};

EMP_REGISTER_GAME(Intersection, "intersection");

}  // namespace
}  // namespace emp
