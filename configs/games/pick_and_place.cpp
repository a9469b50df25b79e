#include "emp/game.hpp"

namespace emp {
namespace {

/// The two heads of a pick-and-place machine move to their next parts, on paths that cross. Lengths
/// are in millimetres and the move takes a fifth of a second, so costs are in the millions.
struct PickAndPlace {
  static constexpr auto states = names("x_1", "y_1", "vx_1", "vy_1", "x_2", "y_2", "vx_2", "vy_2");
  static constexpr auto controls = per_player(names("ax_1", "ay_1"), names("ax_2", "ay_2"));
  static constexpr auto constraints = names("collision");

  Vec<double, 4> parts{100, 20, 10, 100};  // Each head's target.
  double diameter = 15;

  void parameters(auto& bind) {
    bind("parts", parts);
    bind("diameter", diameter, positive);
  }

  template <class T>
  EMP_HD Vec<T, 8> dynamics(T /*t*/, const Vec<T, 8>& x, const Vec<T, 4>& u) const {
    return {x[2], x[3], u[0], u[1], x[6], x[7], u[2], u[3]};
  }

  template <class T>
  EMP_HD T running_cost(int player, T /*t*/, const Vec<T, 8>& /*x*/, const Vec<T, 4>& u) const {
    const auto& [ax, ay] = part<2>(u, player);
    return square(ax) + square(ay);
  }

  template <class T>
  EMP_HD T terminal_cost(int player, const Vec<T, 8>& state) const {
    const auto& [x, y, vx, vy] = part<4>(state, player);
    return 2e4 * (square(x - parts[2 * player]) + square(y - parts[2 * player + 1])) +
           100 * (square(vx) + square(vy));
  }

  template <class T>
  EMP_HD Vec<T, 1> gaps(int /*player*/, T /*t*/, const Vec<T, 8>& x) const {
    return {norm(x[0] - x[4], x[1] - x[5]) - diameter};
  }

  void draw(auto& canvas, const Vec<double, 8>& x) const {
    canvas.point("The board", "head 1", {x[0], x[1]});
    canvas.point("The board", "head 2", {x[4], x[5]});
  }
};

EMP_REGISTER_GAME(PickAndPlace, "pick_and_place");

}  // namespace
}  // namespace emp
