#include "emp/games/zero_sum/register.hpp"

namespace emp {
namespace {

/// All that the shipped zero-sum games are not: coupled controls inside a box, controls in a ball,
/// and a running cost in both. It has no optional member. With the default price, V = 2x, and
/// (a, b, e_x, e_y) = (-4/3, 2/3, 1/3, 0).
struct Tug {
  static constexpr auto states = names("x", "y");
  static constexpr auto controls = per_player(names("a", "b"), names("e_x", "e_y"));
  static constexpr auto control_sets = per_player(ControlSet::box, ControlSet::ball);

  double price = 3;
  double control_product = 0;

  void parameters(auto& bind) {
    bind("price", price);
    bind("control_product", control_product);
  }

  template <class T>
  EMP_HD Vec<T, 2> dynamics(const Vec<T, 2>& /*x*/, const Vec<T, 4>& u) const {
    return {u[0] + u[2] + control_product * u[0] * u[2], u[1] + u[3]};
  }
  template <class T>
  EMP_HD T running_cost(const Vec<T, 2>& /*x*/, const Vec<T, 4>& u) const {
    const auto& [a, b, ex, ey] = u;
    return 1 + square(a) + a * b + square(b) - price * (square(ex) + square(ey));
  }
  template <class T>
  EMP_HD T payoff(const Vec<T, 2>& /*x*/) const {
    return 0;
  }
  template <class T>
  EMP_HD T remaining(const Vec<T, 2>& x) const {
    return x[0];
  }
};

EMP_REGISTER_ZERO_SUM_GAME(Tug, "tug");

}  // namespace
}  // namespace emp
