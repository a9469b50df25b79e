#pragma once

#include "emp/game.hpp"

namespace emp {

/// N cars of one speed, each of which sets its rate of turn. The game has no costs, so it is for
/// the method reach. A car's features are the others' places and headings as it sees them.
template <int N>
struct TurningCars {
  static constexpr auto symmetry = identical_players;

  double speed = 0.75;
  double radius = 0.25;

  void parameters(auto& bind) {
    bind("speed", speed, positive);
    bind("radius", radius, positive);
  }

  template <class T>
  EMP_HD Vec<T, 3 * N> dynamics(T /*t*/, const Vec<T, 3 * N>& state, const Vec<T, N>& turns) const {
    Vec<T, 3 * N> rates;
    for (int car = 0; car < N; ++car) {
      const T heading = state[3 * car + 2];
      set_part<3>(rates, car, {speed * cos(heading), speed * sin(heading), turns[car]});
    }
    return rates;
  }

  template <class T>
  EMP_HD Vec<T, N - 1> gaps(int player, T /*t*/, const Vec<T, 3 * N>& state) const {
    const Vec<T, 3> own = part<3>(state, player);
    Vec<T, N - 1> to_others;
    for (int k = 1; k < N; ++k) {
      const Vec<T, 3> other = part<3>(state, (player + k) % N);
      to_others[k - 1] = norm(other[0] - own[0], other[1] - own[1]) - radius;
    }
    return to_others;
  }

  template <class T>
  EMP_HD Vec<T, 4 * (N - 1)> features(int player, const Vec<T, 3 * N>& state) const {
    const auto& [x, y, heading] = part<3>(state, player);
    const T along = cos(heading);
    const T across = sin(heading);
    Vec<T, 4 * (N - 1)> seen;
    for (int k = 1; k < N; ++k) {
      const Vec<T, 3> other = part<3>(state, (player + k) % N);
      const T dx = other[0] - x;
      const T dy = other[1] - y;
      set_part<4>(seen, k - 1,
                  {dx * along + dy * across, dy * along - dx * across, cos(other[2] - heading),
                   sin(other[2] - heading)});
    }
    return seen;
  }

  void draw(auto& canvas, const Vec<double, 3 * N>& state) const {
    for (int car = 0; car < N; ++car)
      canvas.body("The cars", "car " + std::to_string(car + 1),
                  {state[3 * car], state[3 * car + 1]}, radius / 2);
  }
};

}  // namespace emp
