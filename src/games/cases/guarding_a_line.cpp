#include "emp/games/zero_sum/register.hpp"

namespace emp {
namespace {

/// An attacker at height h runs for the line h = 0. A defender of the same speed, from whom it is
/// at (x, z), catches it at distance ℓ and wants that to be as high as possible.
///
///     (ẋ, ż) = e - p,   ḣ = e_y,   J = -h at |(x, z)| = ℓ
struct GuardingALine {
  static constexpr auto states = names("x", "z", "h");
  static constexpr auto controls = per_player(names("p_x", "p_y"), names("e_x", "e_y"));
  static constexpr auto control_sets = per_player(ControlSet::sphere, ControlSet::sphere);

  double radius = 0.5;  // ℓ

  void parameters(auto& bind) { bind("radius", radius, positive); }

  template <class T>
  EMP_HD Vec<T, 3> dynamics(const Vec<T, 3>& /*x*/, const Vec<T, 4>& u) const {
    const auto& [px, py, ex, ey] = u;
    return {ex - px, ey - py, ey};
  }

  template <class T>
  EMP_HD T running_cost(const Vec<T, 3>& /*x*/, const Vec<T, 4>& /*u*/) const {
    return 0;
  }

  template <class T>
  EMP_HD T payoff(const Vec<T, 3>& x) const {
    return -x[2];
  }

  template <class T>
  EMP_HD T remaining(const Vec<T, 3>& x) const {
    return norm(x[0], x[1]) - radius;
  }

  std::string start_fault(const Vec<double, 3>& x) const {
    if (std::abs(x[0]) >= radius) return "|x| is not below game.radius, so the attacker runs past";
    return x[1] > 0 ? "" : "z is negative, so the attacker is already past the defender";
  }

  static void draw(auto& canvas, const Vec<double, 3>& x, const Vec<double, 4>& integrals) {
    canvas.point("The field", "attacker", {integrals[0] + x[0], x[2]});
    canvas.point("The field", "defender", {integrals[0], x[2] - x[1]});
  }

  template <class T>
  EMP_HD T exact_value(const Vec<T, 3>& state) const {
    const auto& [x, z, h] = state;
    return (z - sqrt(max(square(radius) - square(x), T(1e-24)))) / 2 - h;
  }
};

EMP_REGISTER_ZERO_SUM_GAME(GuardingALine, "guarding_a_line");

}  // namespace
}  // namespace emp
