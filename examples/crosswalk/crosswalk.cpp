#include "emp/game.hpp"

namespace emp {
namespace {

/// A car drives along y = 0, and a pedestrian crosses its road near x = 0.
struct Crosswalk {
  static constexpr auto states = names("d", "v", "x", "y");
  static constexpr auto controls = per_player(names("a"), names("walk_x", "walk_y"));
  static constexpr auto constraints = names("collision");

  double cruise_speed = 10;  // m/s
  double radius = 2;         // m

  void parameters(auto& bind) {
    bind("cruise_speed", cruise_speed);
    bind("radius", radius, positive);
  }

  template <class T>
  EMP_HD Vec<T, 4> dynamics(T /*t*/, const Vec<T, 4>& state, const Vec<T, 3>& u) const {
    const auto& [a, walk_x, walk_y] = u;
    return {state[1], a, walk_x, walk_y};
  }

  template <class T>
  EMP_HD T running_cost(int player, T /*t*/, const Vec<T, 4>& /*state*/, const Vec<T, 3>& u) const {
    const auto& [a, walk_x, walk_y] = u;
    return player == 0 ? square(a) : 4 * (square(walk_x) + square(walk_y - 1.3));
  }

  template <class T>
  EMP_HD T terminal_cost(int player, const Vec<T, 4>& state) const {
    const auto& [d, v, x, y] = state;
    return player == 0 ? square(v - cruise_speed) : square(x) + square(y - 3);
  }

  template <class T>
  EMP_HD Vec<T, 1> gaps(int /*player*/, T /*t*/, const Vec<T, 4>& state) const {
    const auto& [d, v, x, y] = state;
    return {norm(d - x, y) - radius};
  }

  void draw(auto& canvas, const Vec<double, 4>& state) const {
    canvas.point("The street", "car", {state[0], 0});
    canvas.point("The street", "pedestrian", {state[2], state[3]});
  }
};

EMP_REGISTER_GAME(Crosswalk, "crosswalk");

}  // namespace
}  // namespace emp
