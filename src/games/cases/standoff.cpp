#include "emp/games/register.hpp"

namespace emp {
namespace {

/// The toy game of the paper's B.6. Two players on a line walk toward each other, each as far as
/// it can. They must not pass, and they stop when they meet. At top speed a, with τ = T - t,
///
///     ϑ₁ = -min(x₁ + a τ, (x₁ + x₂) / 2),   ϑ₂ = max(x₂ - a τ, (x₁ + x₂) / 2)
struct Standoff {
  static constexpr auto states = names("x_1", "x_2");
  static constexpr auto controls = per_player(names("u_1"), names("u_2"));
  static constexpr auto constraints = names("order");

  template <class T>
  EMP_HD static Vec<T, 2> dynamics(T /*t*/, const Vec<T, 2>& x, const Vec<T, 2>& u) {
    return x[0] < x[1] ? u : Vec<T, 2>{0, 0};
  }

  template <class T>
  EMP_HD static T running_cost(int /*player*/, T /*t*/, const Vec<T, 2>& /*x*/,
                               const Vec<T, 2>& /*u*/) {
    return 0;
  }

  template <class T>
  EMP_HD static T terminal_cost(int player, const Vec<T, 2>& x) {
    return player == 0 ? -x[0] : x[1];
  }

  template <class T>
  EMP_HD static Vec<T, 1> gaps(int /*player*/, T /*t*/, const Vec<T, 2>& x) {
    return {x[1] - x[0]};
  }

  template <class T>
  EMP_HD static T constraint(int /*player*/, T /*t*/, const Vec<T, 2>& x) {
    return x[0] - x[1];
  }
};

EMP_REGISTER_GAME(Standoff, "standoff");

}  // namespace
}  // namespace emp
