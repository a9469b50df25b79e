#include "emp/game.hpp"

namespace emp {
namespace {

/// Two ferries of unequal speed cross, in metres and seconds. A rudder turns its ship only after a
/// lag, as in Nomoto's model, and each wants to end on its own track.
struct Ferries {
  static constexpr auto states =
      names("x_1", "y_1", "course_1", "turn_1", "x_2", "y_2", "course_2", "turn_2");
  static constexpr auto controls = per_player(names("rudder_1"), names("rudder_2"));
  static constexpr auto constraints = names("clearance");

  Vec<double, 2> speeds{8, 6};  // m/s
  double lag = 25;              // s
  double clearance = 400;       // m

  void parameters(auto& bind) {
    bind("speeds", speeds);
    bind("lag", lag, positive);
    bind("clearance", clearance, positive);
  }

  template <class T>
  EMP_HD Vec<T, 8> dynamics(T /*t*/, const Vec<T, 8>& state, const Vec<T, 2>& u) const {
    Vec<T, 8> rates;
    for (int ship = 0; ship < 2; ++ship) {
      const auto& [x, y, course, turn] = part<4>(state, ship);
      set_part<4>(rates, ship,
                  {speeds[ship] * cos(course), speeds[ship] * sin(course), turn,
                   (0.04 * u[ship] - turn) / lag});
    }
    return rates;
  }

  template <class T>
  EMP_HD T running_cost(int player, T /*t*/, const Vec<T, 8>& state, const Vec<T, 2>& u) const {
    return square(u[player]) + 1e-7 * square(off_track(player, state));
  }

  template <class T>
  EMP_HD T terminal_cost(int player, const Vec<T, 8>& state) const {
    return 1e-4 * square(off_track(player, state));
  }

  template <class T>
  EMP_HD Vec<T, 1> gaps(int /*player*/, T /*t*/, const Vec<T, 8>& state) const {
    return {norm(state[0] - state[4], state[1] - state[5]) - clearance};
  }

  template <class T>
  EMP_HD static T off_track(int player, const Vec<T, 8>& state) {
    return state[player == 0 ? 1 : 4];
  }
};

EMP_REGISTER_GAME(Ferries, "ferries");

}  // namespace
}  // namespace emp
