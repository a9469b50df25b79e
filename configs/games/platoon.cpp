#include "emp/game.hpp"

namespace emp {
namespace {

/// Three lorries follow a leader that brakes and speeds up again. Each saves fuel close behind the
/// one ahead, and its engine answers after a lag.
struct Platoon {
  static constexpr auto states =
      names("gap_1", "closing_1", "a_1", "gap_2", "closing_2", "a_2", "gap_3", "closing_3", "a_3");
  static constexpr auto controls = per_player(names("pedal_1"), names("pedal_2"), names("pedal_3"));
  static constexpr auto constraints = names("headway");

  double lag = 0.6;    // s
  double headway = 5;  // m

  void parameters(auto& bind) {
    bind("lag", lag, positive);
    bind("headway", headway, positive);
  }

  template <class T>
  EMP_HD Vec<T, 9> dynamics(T t, const Vec<T, 9>& state, const Vec<T, 3>& u) const {
    Vec<T, 9> rates;
    T ahead = -1.5 * sin(0.5 * t);
    for (int lorry = 0; lorry < 3; ++lorry) {
      const auto& [gap, closing, a] = part<3>(state, lorry);
      set_part<3>(rates, lorry, {-closing, a - ahead, (u[lorry] - a) / lag});
      ahead = a;
    }
    return rates;
  }

  template <class T>
  EMP_HD T running_cost(int player, T /*t*/, const Vec<T, 9>& state, const Vec<T, 3>& u) const {
    const auto& [gap, closing, a] = part<3>(state, player);
    return square(u[player]) + 0.02 * square(gap) + 0.1 * square(closing);
  }

  template <class T>
  EMP_HD T terminal_cost(int player, const Vec<T, 9>& state) const {
    return 2 * square(state[3 * player + 1]);
  }

  template <class T>
  EMP_HD Vec<T, 1> gaps(int player, T /*t*/, const Vec<T, 9>& state) const {
    return {state[3 * player] - headway};
  }
};

EMP_REGISTER_GAME(Platoon, "platoon");

}  // namespace
}  // namespace emp
