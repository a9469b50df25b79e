#include "emp/game.hpp"

namespace emp {
namespace {

/// Two players pull one mass toward their own goals. It is linear-quadratic with loose bounds, and
/// its open-loop and feedback equilibria are far apart.
struct Lq {
  static constexpr auto states = names("p", "v");
  static constexpr auto controls = per_player(names("u_1"), names("u_2"));

  Vec<double, 2> weights{2, 4};
  Vec<double, 2> goals{0.5, -0.5};

  void parameters(auto& bind) {
    bind("weights", weights);
    bind("goals", goals);
  }

  template <class T>
  EMP_HD Vec<T, 2> dynamics(T /*t*/, const Vec<T, 2>& state, const Vec<T, 2>& u) const {
    return {state[1], u[0] + u[1]};
  }

  template <class T>
  EMP_HD T running_cost(int player, T /*t*/, const Vec<T, 2>& state, const Vec<T, 2>& u) const {
    return weights[player] * square(state[0] - goals[player]) + square(state[1]) +
           square(u[player]);
  }

  template <class T>
  EMP_HD T terminal_cost(int player, const Vec<T, 2>& state) const {
    return square(state[0] - goals[player]) + square(state[1]);
  }
};

EMP_REGISTER_GAME(Lq, "lq");

}  // namespace
}  // namespace emp
