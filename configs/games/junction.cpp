#include "emp/game.hpp"

namespace emp {
namespace {

/// Two cars and a walker meet at a junction, as in the example of ilqgames (Fridovich-Keil et al.,
/// 2020). The cars steer by the wheels' rate and drive by jerk. Each player follows a lane from the
/// config.
struct Junction {
  static constexpr auto states =
      names("x_1", "y_1", "theta_1", "v_1", "phi_1", "a_1", "x_2", "y_2", "theta_2", "v_2", "phi_2",
            "a_2", "x_3", "y_3", "theta_3", "v_3");
  static constexpr auto periodic = names("theta_3");
  static constexpr auto controls =
      per_player(names("turn_1", "push_1"), names("turn_2", "push_2"), names("turn_3", "push_3"));
  static constexpr auto constraints = names("next", "previous");
  static constexpr int stride = 6;  // From one player's states to the next one's.

  Path<8> lanes[3];
  Vec<double, 3> speeds{8, 5, 1.5};  // m/s
  double distance = 6;               // m

  // The original has no steering lock. Its cars can then turn on the spot for less than braking
  // costs.
  static constexpr double lock = 0.9;  // rad

  void parameters(auto& bind) {
    bind("lane_1", lanes[0]);
    bind("lane_2", lanes[1]);
    bind("lane_3", lanes[2]);
    bind("speeds", speeds);
    bind("distance", distance, positive);
  }

  template <class T>
  EMP_HD Vec<T, 16> dynamics(T /*t*/, const Vec<T, 16>& state, const Vec<T, 6>& u) const {
    Vec<T, 16> rates;
    for (int player = 0; player < 3; ++player) {
      const T* own = &state[stride * player];
      const auto& [turn, push] = part<2>(u, player);
      const bool is_car = player < 2;
      const Vec<T, stride> all{own[3] * cos(own[2]),
                               own[3] * sin(own[2]),
                               is_car ? own[3] * tan(lock * tanh(own[4] / lock)) / 4 : turn,
                               is_car ? own[5] : push,
                               turn,
                               push};
      for (int i = 0; i < (is_car ? stride : 4); ++i) rates[stride * player + i] = all[i];
    }
    return rates;
  }

  template <class T>
  EMP_HD T running_cost(int player, T /*t*/, const Vec<T, 16>& state, const Vec<T, 6>& u) const {
    const T* own = &state[stride * player];
    const auto& [turn, push] = part<2>(u, player);
    return 125 * lanes[player].squared_distance(own[0], own[1]) +
           500 * square(own[3] - speeds[player]) + 0.5 * (square(turn) + square(push));
  }

  template <class T>
  EMP_HD T terminal_cost(int /*player*/, const Vec<T, 16>& /*state*/) const {
    return 0;
  }

  template <class T>
  EMP_HD Vec<T, 2> gaps(int player, T /*t*/, const Vec<T, 16>& state) const {
    const T* own = &state[stride * player];
    Vec<T, 2> to_others;
    for (int k = 0; k < 2; ++k) {
      const T* other = &state[stride * ((player + 1 + k) % 3)];
      to_others[k] = norm(own[0] - other[0], own[1] - other[1]) - distance;
    }
    return to_others;
  }

  void draw(auto& canvas, const Vec<double, 16>& state) const {
    for (int player = 0; const char* name : {"car 1", "car 2", "walker"}) {
      const double* own = &state[stride * player++];
      canvas.body("The junction", name, {own[0], own[1]}, distance / 2);
    }
  }
};

EMP_REGISTER_GAME(Junction, "junction");

}  // namespace
}  // namespace emp
