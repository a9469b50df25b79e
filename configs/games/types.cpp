#include "emp/game.hpp"

namespace emp {
namespace {

/// Case 1 with the drivers' types, as Zhang et al. (2024) have it. A car of type θ counts as inside
/// the crossing from 35 - 0.75 θ on, so θ = (1, 1) is Case 1 itself.
struct Types {
  static constexpr auto states = names("d_1", "v_1", "d_2", "v_2");
  static constexpr auto controls = per_player(names("u_1"), names("u_2"));
  static constexpr auto constraints = names("collision");
  static constexpr auto symmetry = identical_players;
  static constexpr bool has_standard_units = true;
  static constexpr double exit = 38.75;  // m

  Vec<double, 2> theta{1, 1};

  void parameters(auto& bind) { bind("theta", theta, positive); }

  EMP_HD double entry(int car) const { return 35 - 0.75 * theta[car]; }

  template <class T>
  EMP_HD Vec<T, 4> dynamics(T /*t*/, const Vec<T, 4>& x, const Vec<T, 2>& u) const {
    return {x[1], u[0], x[3], u[1]};
  }

  template <class T>
  EMP_HD T running_cost(int player, T /*t*/, const Vec<T, 4>& /*x*/, const Vec<T, 2>& u) const {
    return square(u[player]);
  }

  template <class T>
  EMP_HD T terminal_cost(int player, const Vec<T, 4>& x) const {
    const auto& [d, v] = part<2>(x, player);
    return square(v - 18) - 1e-6 * d;
  }

  template <class T>
  EMP_HD Vec<T, 1> gaps(int /*player*/, T /*t*/, const Vec<T, 4>& x) const {
    return {max(max(entry(0) - x[0], x[0] - exit), max(entry(1) - x[2], x[2] - exit))};
  }

  template <class T>
  EMP_HD T constraint(int /*player*/, T /*t*/, const Vec<T, 4>& x) const {
    return 100 * both_inside(x, 1.0) - 24;
  }

  template <class T>
  EMP_HD T penalty(int /*player*/, T /*t*/, const Vec<T, 4>& x) const {
    return both_inside(x, 5.0);
  }

  template <class T>
  EMP_HD T both_inside(const Vec<T, 4>& x, double sharpness) const {
    const auto inside = [&](int car) {
      return sigmoid(sharpness * (x[2 * car] - entry(car))) *
             sigmoid(sharpness * (exit - x[2 * car]));
    };
    return inside(0) * inside(1);
  }

  void draw(auto& canvas, const Vec<double, 4>& x) const {
    const char* plane = "d_2 against d_1, with the collision box";
    canvas.axes(plane, {"d_1, m", "d_2, m"});
    canvas.point(plane, "both cars", {x[0], x[2]});
    canvas.box(plane, entry(0), entry(1), exit, exit);
  }

  /// Either car goes first.
  static std::vector<Vec<double, 2>> guesses() { return {{10, -5}, {-5, 10}, {0, 0}}; }
};

EMP_REGISTER_GAME(Types, "types");

}  // namespace
}  // namespace emp
