#include "emp/game.hpp"

namespace emp {
namespace {

/// Two rivals race along a track whose curvature comes from the config. s is the distance along its
/// centre line, n the offset from that, and mu the heading against it. Each wants to end ahead.
struct Racing {
  static constexpr auto states = names("s_1", "n_1", "mu_1", "v_1", "s_2", "n_2", "mu_2", "v_2");
  static constexpr auto controls = per_player(names("a_1", "lateral_1"), names("a_2", "lateral_2"));
  static constexpr auto constraints = names("collision", "left_edge", "right_edge");

  Table<> curvature;
  Vec<double, 2> drags{0.008, 0.006};  // The chaser is faster.
  double half_width = 4;               // m

  void parameters(auto& bind) {
    bind("curvature", curvature);
    bind("drags", drags);
    bind("half_width", half_width, positive);
  }

  template <class T>
  EMP_HD Vec<T, 8> dynamics(T /*t*/, const Vec<T, 8>& state, const Vec<T, 4>& u) const {
    Vec<T, 8> rates;
    for (int car = 0; car < 2; ++car) {
      const auto& [s, n, mu, v] = part<4>(state, car);
      const auto& [a, lateral] = part<2>(u, car);
      const T bend = curvature(s);
      const T progress = v * cos(mu) / (1 - bend * n);
      set_part<4>(
          rates, car,
          {progress, v * sin(mu), lateral / v - bend * progress, a - drags[car] * square(v)});
    }
    return rates;
  }

  template <class T>
  EMP_HD T running_cost(int player, T /*t*/, const Vec<T, 8>& /*state*/, const Vec<T, 4>& u) const {
    const auto& [a, lateral] = part<2>(u, player);
    return 0.2 * square(a) + 0.05 * square(lateral);
  }

  template <class T>
  EMP_HD T terminal_cost(int player, const Vec<T, 8>& state) const {
    const auto& [s, n, mu, v] = part<4>(state, player);
    return part<4>(state, 1 - player)[0] - s + 20 * square(mu);
  }

  template <class T>
  EMP_HD Vec<T, 3> gaps(int player, T /*t*/, const Vec<T, 8>& state) const {
    const T n = part<4>(state, player)[1];
    return {2 * (norm((state[0] - state[4]) / 4.5, (state[1] - state[5]) / 2) - 1), half_width - n,
            half_width + n};
  }

  void draw(auto& canvas, const Vec<double, 8>& state) const {
    canvas.axes("The track", {"along the centre line, m", "offset, m"});
    canvas.point("The track", "leader", {state[0], state[1]});
    canvas.point("The track", "chaser", {state[4], state[5]});
  }
};

EMP_REGISTER_GAME(Racing, "racing");

}  // namespace
}  // namespace emp
