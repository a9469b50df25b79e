#include "emp/game.hpp"

namespace emp {
namespace {

/// Two ships cross a strait with a rock in it, one eastward and one northward. Lengths are in
/// kilometres and times in seconds, and costs are a few thousandths.
struct Strait {
  static constexpr auto states = names("x_1", "y_1", "course_1", "x_2", "y_2", "course_2");
  static constexpr auto periodic = names("course_1", "course_2");
  static constexpr auto controls = per_player(names("turn_1"), names("turn_2"));
  static constexpr auto constraints = names("collision", "rock");

  double speed = 0.006;     // km/s
  double separation = 0.2;  // km
  Vec<double, 2> rock{0.9, -0.15};
  double rock_radius = 0.15;

  void parameters(auto& bind) {
    bind("speed", speed, positive);
    bind("separation", separation, positive);
    bind("rock", rock);
    bind("rock_radius", rock_radius, positive);
  }

  template <class T>
  EMP_HD Vec<T, 6> dynamics(T /*t*/, const Vec<T, 6>& x, const Vec<T, 2>& u) const {
    return {speed * cos(x[2]), speed * sin(x[2]), u[0], speed * cos(x[5]), speed * sin(x[5]), u[1]};
  }

  template <class T>
  EMP_HD T running_cost(int player, T /*t*/, const Vec<T, 6>& /*x*/, const Vec<T, 2>& u) const {
    return square(u[player]);
  }

  /// Each wants to end on its own axis, and along it.
  template <class T>
  EMP_HD T terminal_cost(int player, const Vec<T, 6>& x) const {
    return 0.02 * (player == 0 ? square(x[1]) + 1 - cos(x[2]) : square(x[3]) + 1 - sin(x[5]));
  }

  template <class T>
  EMP_HD Vec<T, 2> gaps(int player, T /*t*/, const Vec<T, 6>& x) const {
    const auto& [east, north, course] = part<3>(x, player);
    return {norm(x[0] - x[3], x[1] - x[4]) - separation,
            norm(east - rock[0], north - rock[1]) - rock_radius};
  }

  void draw(auto& canvas, const Vec<double, 6>& x) const {
    canvas.point("The strait", "ship 1", {x[0], x[1]});
    canvas.point("The strait", "ship 2", {x[3], x[4]});
    canvas.circle("The strait", rock[0], rock[1], rock_radius);
  }
};

EMP_REGISTER_GAME(Strait, "strait");

}  // namespace
}  // namespace emp
