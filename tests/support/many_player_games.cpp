#include "emp/games/register.hpp"

namespace emp {
namespace {

/// Three unequal players steer one state: ẋ = Σ uᵢ, with costs rᵢ uᵢ² + qᵢ x² and sᵢ x(T)².
struct ThreePulls {
  static constexpr auto states = names("x");
  static constexpr auto controls = per_player(names("u_1"), names("u_2"), names("u_3"));

  Vec<double, 3> control_costs{1, 2, 0.5};
  Vec<double, 3> state_costs{1, 3, 0.75};
  Vec<double, 3> terminal_costs{0.5, 2, 0.5};

  template <class T>
  EMP_HD Vec<T, 1> dynamics(T /*t*/, const Vec<T, 1>& /*x*/, const Vec<T, 3>& u) const {
    return {u[0] + u[1] + u[2]};
  }
  template <class T>
  EMP_HD T running_cost(int player, T /*t*/, const Vec<T, 1>& x, const Vec<T, 3>& u) const {
    return control_costs[player] * square(u[player]) + state_costs[player] * square(x[0]);
  }
  template <class T>
  EMP_HD T terminal_cost(int player, const Vec<T, 1>& x) const {
    return terminal_costs[player] * square(x[0]);
  }
};

/// Optimal control, with V = (1 - x)² / (1 + T - t).
struct Alone {
  static constexpr auto states = names("x");
  static constexpr auto controls = per_player(names("u"));

  template <class T>
  EMP_HD Vec<T, 1> dynamics(T /*t*/, const Vec<T, 1>& /*x*/, const Vec<T, 1>& u) const {
    return u;
  }
  template <class T>
  EMP_HD T running_cost(int /*player*/, T /*t*/, const Vec<T, 1>& /*x*/, const Vec<T, 1>& u) const {
    return square(u[0]);
  }
  template <class T>
  EMP_HD T terminal_cost(int /*player*/, const Vec<T, 1>& x) const {
    return square(x[0] - 1);
  }
};

/// Three identical players on a line all head for 0, and must stay apart.
struct Queue {
  static constexpr auto states = names("x_1", "x_2", "x_3");
  static constexpr auto controls = per_player(names("u_1"), names("u_2"), names("u_3"));
  static constexpr auto constraints = names("next", "previous");
  static constexpr auto symmetry = identical_players;

  template <class T>
  EMP_HD Vec<T, 3> dynamics(T /*t*/, const Vec<T, 3>& /*x*/, const Vec<T, 3>& u) const {
    return u;
  }
  template <class T>
  EMP_HD T running_cost(int player, T /*t*/, const Vec<T, 3>& /*x*/, const Vec<T, 3>& u) const {
    return square(u[player]);
  }
  template <class T>
  EMP_HD T terminal_cost(int player, const Vec<T, 3>& x) const {
    return 4 * square(x[player]);
  }
  template <class T>
  EMP_HD Vec<T, 2> gaps(int player, T /*t*/, const Vec<T, 3>& x) const {
    return {norm(x[player] - x[(player + 1) % 3]) - 0.5,
            norm(x[player] - x[(player + 2) % 3]) - 0.5};
  }
};

/// One player, with ẋ = growth x + u, a cost from a table, and features of its own.
struct Hills {
  static constexpr auto states = names("x");
  static constexpr auto controls = per_player(names("u"));

  double growth = 0;
  Table<8> height;

  void parameters(auto& bind) {
    bind("growth", growth);
    bind("height", height);
  }

  template <class T>
  EMP_HD Vec<T, 1> dynamics(T /*t*/, const Vec<T, 1>& x, const Vec<T, 1>& u) const {
    return {growth * x[0] + u[0]};
  }
  template <class T>
  EMP_HD T running_cost(int /*player*/, T /*t*/, const Vec<T, 1>& x, const Vec<T, 1>& u) const {
    return square(u[0]) + square(x[0]);
  }
  template <class T>
  EMP_HD T terminal_cost(int /*player*/, const Vec<T, 1>& x) const {
    return height(x[0]);
  }
  template <class T>
  EMP_HD Vec<T, 2> features(int /*player*/, const Vec<T, 1>& x) const {
    return {height(x[0]), sin(3 * x[0])};
  }
};

EMP_REGISTER_GAME(Hills, "hills");
EMP_REGISTER_GAME(ThreePulls, "three_pulls");
EMP_REGISTER_GAME(Alone, "alone");
EMP_REGISTER_GAME(Queue, "queue");

}  // namespace
}  // namespace emp
