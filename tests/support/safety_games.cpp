#include "emp/games/register.hpp"

namespace emp {
namespace {

/// A runner keeps ahead of a chaser, and has no costs. With speeds of at most a and b, its safety
/// value is x_1 - x_2 - max(0, b - a) (T - t).
struct Chase {
  static constexpr auto states = names("x_1", "x_2");
  static constexpr auto controls = per_player(names("run"), names("chase"));
  static constexpr auto constraints = names("lead");

  template <class T>
  EMP_HD Vec<T, 2> dynamics(T /*t*/, const Vec<T, 2>& /*x*/, const Vec<T, 2>& u) const {
    return u;
  }
  template <class T>
  EMP_HD Vec<T, 1> gaps(int /*player*/, T /*t*/, const Vec<T, 2>& x) const {
    return {x[0] - x[1]};
  }
};

/// Two carts on an endless track, each of which wants a speed of its own.
struct Carts {
  static constexpr auto states = names("x_1", "v_1", "x_2", "v_2");
  static constexpr auto controls = per_player(names("u_1"), names("u_2"));
  static constexpr auto constraints = names("spacing");
  static constexpr auto symmetry = identical_players;
  static constexpr bool has_standard_units = true;

  Vec<double, 2> speeds{2, 2};
  double length = 1;
  double drag = 0;
  double half_drag = 0;
  int wheels = 4;

  void parameters(auto& bind) {
    bind("speeds", speeds);
    bind("length", length, positive);
    bind("drag", drag);
    bind("wheels", wheels);
    half_drag = drag / 2;
  }

  template <class T>
  EMP_HD Vec<T, 4> dynamics(T /*t*/, const Vec<T, 4>& x, const Vec<T, 2>& u) const {
    return {x[1], u[0] - half_drag * x[1], x[3], u[1] - half_drag * x[3]};
  }
  template <class T>
  EMP_HD T running_cost(int player, T /*t*/, const Vec<T, 4>& x, const Vec<T, 2>& u) const {
    return square(u[player]) + 4 * square(x[2 * player + 1] - speeds[player]);
  }
  template <class T>
  EMP_HD T terminal_cost(int player, const Vec<T, 4>& x) const {
    return -0.01 * x[2 * player];
  }
  template <class T>
  EMP_HD Vec<T, 1> gaps(int /*player*/, T /*t*/, const Vec<T, 4>& x) const {
    return {abs(x[0] - x[2]) - length};
  }
};

EMP_REGISTER_GAME(Chase, "chase");
EMP_REGISTER_GAME(Carts, "carts");

}  // namespace
}  // namespace emp
