#include "emp/game.hpp"

namespace emp {
namespace {

/// Two arms of two links face each other across a table, and sweep their hands through the middle
/// in opposite senses. Each accelerates its joints.
struct Arms {
  static constexpr auto states = names("shoulder_1", "elbow_1", "swing_1", "bend_1", "shoulder_2",
                                       "elbow_2", "swing_2", "bend_2");
  static constexpr auto controls =
      per_player(names("upper_1", "lower_1"), names("upper_2", "lower_2"));
  static constexpr auto constraints = names("hands");

  double apart = 1.7;  // m, between the shoulders.
  double link = 0.5;   // m
  double room = 0.25;  // m

  void parameters(auto& bind) {
    bind("apart", apart, positive);
    bind("link", link, positive);
    bind("room", room, positive);
  }

  template <class T>
  EMP_HD Vec<T, 8> dynamics(T /*t*/, const Vec<T, 8>& x, const Vec<T, 4>& u) const {
    return {x[2], x[3], u[0], u[1], x[6], x[7], u[2], u[3]};
  }

  template <class T>
  EMP_HD T running_cost(int player, T /*t*/, const Vec<T, 8>& /*x*/, const Vec<T, 4>& u) const {
    const auto& [upper, lower] = part<2>(u, player);
    return square(upper) + 0.3 * square(lower);
  }

  template <class T>
  EMP_HD T terminal_cost(int player, const Vec<T, 8>& x) const {
    const auto& [shoulder, elbow, swing, bend] = part<4>(x, player);
    const auto [out, across] = hand(player, x);
    return 400 * (square(out - 0.4) + square(across - 0.8)) + 20 * (square(swing) + square(bend));
  }

  template <class T>
  EMP_HD Vec<T, 1> gaps(int /*player*/, T /*t*/, const Vec<T, 8>& x) const {
    const Vec<T, 2> first = hand(0, x);
    const Vec<T, 2> second = hand(1, x);
    return {norm(apart - first[0] - second[0], first[1] + second[1]) - room};
  }

  /// As seen from its own shoulder.
  template <class T>
  EMP_HD Vec<T, 2> hand(int player, const Vec<T, 8>& x) const {
    const auto& [shoulder, elbow, swing, bend] = part<4>(x, player);
    return {link * (cos(shoulder) + cos(shoulder + elbow)),
            link * (sin(shoulder) + sin(shoulder + elbow))};
  }
};

EMP_REGISTER_GAME(Arms, "arms");

}  // namespace
}  // namespace emp
