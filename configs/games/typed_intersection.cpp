#include "emp/game.hpp"

namespace emp {
namespace {

/// Case 1 with types. A driver of type theta counts itself in the junction from 35 - 0.75 theta on,
/// and the other from 34.25 on. So the players' constraints differ, and the game has no potential.
struct TypedIntersection {
  static constexpr auto states = names("d_1", "v_1", "d_2", "v_2");
  static constexpr auto controls = per_player(names("u_1"), names("u_2"));
  static constexpr auto constraints = names("collision");

  Vec<double, 2> theta{1, 5};

  void parameters(auto& bind) { bind("theta", theta); }

  template <class T>
  EMP_HD Vec<T, 4> dynamics(T /*t*/, const Vec<T, 4>& state, const Vec<T, 2>& u) const {
    return {state[1], u[0], state[3], u[1]};
  }

  template <class T>
  EMP_HD T running_cost(int player, T /*t*/, const Vec<T, 4>& /*state*/, const Vec<T, 2>& u) const {
    return square(u[player]);
  }

  template <class T>
  EMP_HD T terminal_cost(int player, const Vec<T, 4>& state) const {
    const auto& [d, v] = part<2>(state, player);
    return square(v - 18) - 1e-6 * d;
  }

  template <class T>
  EMP_HD Vec<T, 1> gaps(int player, T /*t*/, const Vec<T, 4>& state) const {
    const T own = part<2>(state, player)[0];
    const T other = part<2>(state, 1 - player)[0];
    return {
        max(max(35 - 0.75 * theta[player] - own, own - 38.75), max(34.25 - other, other - 38.75))};
  }
};

EMP_REGISTER_GAME(TypedIntersection, "typed_intersection");

}  // namespace
}  // namespace emp
