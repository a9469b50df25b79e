#include "emp/game.hpp"

namespace emp {
namespace {

/// Two fleets fish one stock, which must stay above a floor. Their costs are losses less earnings,
/// and so are negative.
struct Fishery {
  static constexpr auto states = names("stock", "boats_1", "boats_2");
  static constexpr auto controls = per_player(names("invest_1"), names("invest_2"));
  static constexpr auto constraints = names("floor");

  double floor = 0.4;  // Of the stock that the sea can carry.
  Vec<double, 2> upkeep{0.15, 0.25};

  void parameters(auto& bind) {
    bind("floor", floor, positive);
    bind("upkeep", upkeep);
  }

  template <class T>
  EMP_HD Vec<T, 3> dynamics(T /*t*/, const Vec<T, 3>& state, const Vec<T, 2>& u) const {
    const auto& [stock, first, second] = state;
    return {stock * (0.8 * (1 - stock) - first - second), u[0] - 0.2 * first, u[1] - 0.2 * second};
  }

  template <class T>
  EMP_HD T running_cost(int player, T t, const Vec<T, 3>& state, const Vec<T, 2>& u) const {
    const T boats = state[1 + player];
    return exp(-0.05 * t) * (2 * square(u[player]) + (upkeep[player] - state[0]) * boats);
  }

  template <class T>
  EMP_HD T terminal_cost(int /*player*/, const Vec<T, 3>& state) const {
    return -0.2 * state[0];
  }

  template <class T>
  EMP_HD Vec<T, 1> gaps(int /*player*/, T /*t*/, const Vec<T, 3>& state) const {
    return {state[0] - floor};
  }
};

EMP_REGISTER_GAME(Fishery, "fishery");

}  // namespace
}  // namespace emp
