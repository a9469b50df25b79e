#include "emp/game.hpp"

namespace emp {
namespace {

/// One player: a car of constant speed passes three round obstacles.
struct Slalom {
  static constexpr auto states = names("x", "y", "psi");
  static constexpr auto controls = per_player(names("w"));
  static constexpr auto constraints = names("obstacles");

  Vec<double, 9> obstacles{4, 0.3, 0.8, 8, -1.2, 0.8, 8, 1.8, 0.6};  // x, y and radius of each

  void parameters(auto& bind) { bind("obstacles", obstacles); }

  template <class T>
  EMP_HD Vec<T, 3> dynamics(T /*t*/, const Vec<T, 3>& state, const Vec<T, 1>& u) const {
    return {3 * cos(state[2]), 3 * sin(state[2]), u[0]};
  }

  template <class T>
  EMP_HD T running_cost(int /*player*/, T /*t*/, const Vec<T, 3>& /*state*/,
                        const Vec<T, 1>& u) const {
    return square(u[0]);
  }

  template <class T>
  EMP_HD T terminal_cost(int /*player*/, const Vec<T, 3>& state) const {
    return square(state[1]) + square(state[2]);
  }

  template <class T>
  EMP_HD Vec<T, 1> gaps(int /*player*/, T /*t*/, const Vec<T, 3>& state) const {
    T least = 100;
    for (int k = 0; k < 3; ++k) {
      const auto& [x, y, radius] = part<3>(obstacles, k);
      least = min(least, norm(state[0] - x, state[1] - y) - radius);
    }
    return {least};
  }

  void draw(auto& canvas, const Vec<double, 3>& state) const {
    canvas.point("The course", "car", {state[0], state[1]});
    for (int k = 0; k < 3; ++k) {
      const auto& [x, y, radius] = part<3>(obstacles, k);
      canvas.circle("The course", x, y, radius);
    }
  }
};

EMP_REGISTER_GAME(Slalom, "slalom");

}  // namespace
}  // namespace emp
