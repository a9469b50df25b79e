#include "emp/games/register.hpp"

namespace emp {
namespace {

/// All that the shipped games are not: unequal players, coupled dynamics, a cost that varies in
/// time, a periodic state and two constraints.
struct Lopsided {
  static constexpr auto states = names("x", "heading", "y");
  static constexpr auto controls = per_player(names("turn", "push"), names("pull"));
  static constexpr auto constraints = names("wall", "spacing");
  static constexpr auto periodic = names("heading");

  template <class T>
  EMP_HD Vec<T, 3> dynamics(T /*t*/, const Vec<T, 3>& state, const Vec<T, 3>& u) const {
    const auto& [x, heading, y] = state;
    const auto& [turn, push, pull] = u;
    return {0.5 * cos(heading) + push + 0.2 * pull, turn, pull - 0.3 * x};
  }

  template <class T>
  EMP_HD T running_cost(int player, T t, const Vec<T, 3>& state, const Vec<T, 3>& u) const {
    const auto& [turn, push, pull] = u;
    if (player == 0)
      return square(turn) + 2 * square(push) + turn * push + square(state[0] - sin(t));
    return (1 + t) * (exp(pull) + exp(-pull)) + 0.5 * square(state[2] - state[0]);
  }

  template <class T>
  EMP_HD T terminal_cost(int player, const Vec<T, 3>& state) const {
    const auto& [x, heading, y] = state;
    return player == 0 ? square(x - 1) + 0.2 * cos(heading) : 2 * square(y - 1);
  }

  template <class T>
  EMP_HD Vec<T, 2> gaps(int /*player*/, T t, const Vec<T, 3>& state) const {
    const auto& [x, heading, y] = state;
    return {x + 1.5 - 0.2 * t, y - x};
  }
};

/// One state that both players steer, with closed forms for open-loop and for feedback play.
struct LinearQuadratic {
  static constexpr auto states = names("x");
  static constexpr auto controls = per_player(names("u_1"), names("u_2"));
  static constexpr auto constraints = names("wall");

  Vec<double, 2> control_costs{1, 1};
  Vec<double, 2> state_costs{0, 0};
  Vec<double, 2> terminal_costs{1, 1};
  Vec<double, 2> prices{0, 0};
  Vec<double, 2> goals{0, 0};
  double drift = 0;

  void parameters(auto& bind) {
    bind("control_costs", control_costs, non_negative);
    bind("state_costs", state_costs);
    bind("terminal_costs", terminal_costs);
    bind("prices", prices);
    bind("goals", goals);
    bind("drift", drift);
  }

  template <class T>
  EMP_HD Vec<T, 1> dynamics(T /*t*/, const Vec<T, 1>& /*x*/, const Vec<T, 2>& u) const {
    return {u[0] + u[1] + drift};
  }
  template <class T>
  EMP_HD T running_cost(int player, T /*t*/, const Vec<T, 1>& x, const Vec<T, 2>& u) const {
    return control_costs[player] * square(u[player]) + prices[player] * u[player] +
           state_costs[player] * square(x[0]);
  }
  template <class T>
  EMP_HD T terminal_cost(int player, const Vec<T, 1>& x) const {
    return terminal_costs[player] * square(x[0] - goals[player]);
  }
  template <class T>
  EMP_HD Vec<T, 1> gaps(int /*player*/, T /*t*/, const Vec<T, 1>& x) const {
    return {3 - x[0]};
  }
};

/// Players who never meet, so every kind of equilibrium is the same: Vᵢ = (1 - xᵢ)² / (1 + T - t).
struct Apart {
  static constexpr auto states = names("x_1", "x_2");
  static constexpr auto controls = per_player(names("u_1"), names("u_2"));
  static constexpr auto symmetry = swap_halves;

  template <class T>
  EMP_HD Vec<T, 2> dynamics(T /*t*/, const Vec<T, 2>& /*x*/, const Vec<T, 2>& u) const {
    return u;
  }
  template <class T>
  EMP_HD T running_cost(int player, T /*t*/, const Vec<T, 2>& /*x*/, const Vec<T, 2>& u) const {
    return square(u[player]);
  }
  template <class T>
  EMP_HD T terminal_cost(int player, const Vec<T, 2>& x) const {
    return square(x[player] - 1);
  }
};

/// A sound game without constraints, until a parameter turns on one of its flaws.
struct Flawed {
  static constexpr auto states = names("x_1", "x_2");
  static constexpr auto controls = per_player(names("u_1"), names("u_2"));
  static constexpr auto symmetry = swap_halves;

  double control_product = 0;
  double favouritism = 0;
  double root_offset = 10;
  double lost_slope = 0;

  void parameters(auto& bind) {
    bind("control_product", control_product);
    bind("favouritism", favouritism);
    bind("root_offset", root_offset);
    bind("lost_slope", lost_slope);
  }

  template <class T>
  EMP_HD Vec<T, 2> dynamics(T /*t*/, const Vec<T, 2>& /*x*/, const Vec<T, 2>& u) const {
    return u;
  }
  template <class T>
  EMP_HD T running_cost(int player, T /*t*/, const Vec<T, 2>& x, const Vec<T, 2>& u) const {
    return square(u[player]) + control_product * u[0] * u[1] + sqrt(x[player] + root_offset);
  }
  template <class T>
  EMP_HD T terminal_cost(int player, const Vec<T, 2>& x) const {
    T constant = 0;
    constant.value = x[player].value;
    return square(x[player]) + favouritism * player + lost_slope * constant;
  }
};

EMP_REGISTER_GAME(Lopsided, "lopsided");
EMP_REGISTER_GAME(LinearQuadratic, "linear_quadratic");
EMP_REGISTER_GAME(Apart, "apart");
EMP_REGISTER_GAME(Flawed, "flawed");

}  // namespace
}  // namespace emp
