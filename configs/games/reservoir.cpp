#include "emp/game.hpp"

namespace emp {
namespace {

/// Two towns draw on one reservoir over a dry season of 120 days, in m³ and days. Each would rather
/// the other saved, and the level must stay above a reserve.
struct Reservoir {
  static constexpr auto states = names("volume");
  static constexpr auto controls = per_player(names("draw_1"), names("draw_2"));
  static constexpr auto constraints = names("reserve");

  Table<> inflow;
  Vec<double, 2> needs{9000, 14000};

  void parameters(auto& bind) {
    bind("inflow", inflow);
    bind("needs", needs);
  }

  template <class T>
  EMP_HD Vec<T, 1> dynamics(T t, const Vec<T, 1>& state, const Vec<T, 2>& u) const {
    return {inflow(t) - u[0] - u[1] - 0.001 * state[0]};
  }

  template <class T>
  EMP_HD T running_cost(int player, T /*t*/, const Vec<T, 1>& /*state*/, const Vec<T, 2>& u) const {
    return 1e-4 * square(u[player] - needs[player]);
  }

  template <class T>
  EMP_HD T terminal_cost(int /*player*/, const Vec<T, 1>& state) const {
    return -0.02 * state[0];
  }

  template <class T>
  EMP_HD Vec<T, 1> gaps(int /*player*/, T /*t*/, const Vec<T, 1>& state) const {
    return {state[0] - 3e5};
  }
};

EMP_REGISTER_GAME(Reservoir, "reservoir");

}  // namespace
}  // namespace emp
