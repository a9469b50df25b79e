#include <numbers>

#include "emp/games/zero_sum/register.hpp"

namespace emp {
namespace {

/// A swimmer at radius r leaves a unit lake, at as large an angle θ as she can from a pursuer on
/// the shore. (u_x, u_y) is the sine and cosine of her heading from the outward direction.
///
///     ṙ = μ u_y,   θ̇ = μ u_x / r - u_1,   J = |θ| at r = 1
struct LadyInTheLake {
  static constexpr auto states = names("r", "theta");
  static constexpr auto periodic = names("theta");
  static constexpr auto controls = per_player(names("u_1"), names("u_x", "u_y"));
  static constexpr auto control_sets = per_player(ControlSet::box, ControlSet::sphere);
  static constexpr auto diagnostics = names("saturation_mse", "angle_mse");
  static constexpr double pi = std::numbers::pi;

  double speed = 0.25;  // μ, as a share of the pursuer's

  void parameters(auto& bind) {
    bind("speed", speed, {.lowest = 0, .highest = 1, .excludes_lowest = true});
  }

  template <class T>
  EMP_HD Vec<T, 2> dynamics(const Vec<T, 2>& x, const Vec<T, 3>& u) const {
    const auto& [pursuit, across, outward] = u;
    // Polar coordinates fail at the centre, where only a learner's play goes.
    const T centre = speed / 5;
    return {x[0] > centre || outward > 0 ? speed * outward : 0,
            speed * across / max(x[0], centre) - pursuit};
  }

  template <class T>
  EMP_HD T running_cost(const Vec<T, 2>& /*x*/, const Vec<T, 3>& /*u*/) const {
    return 0;
  }

  template <class T>
  EMP_HD T payoff(const Vec<T, 2>& x) const {
    return abs(x[1]);
  }

  template <class T>
  EMP_HD T surrogate_payoff(const Vec<T, 2>& x) const {
    return -cos(x[1]);
  }

  template <class T>
  EMP_HD T remaining(const Vec<T, 2>& x) const {
    return 1 - x[0];
  }

  /// The angle that the pursuer gains while she swims from radius μ to r.
  template <class T>
  EMP_HD T lost_angle(const T& r) const {
    const T ratio = sqrt(max(square(r / speed) - 1, T(1e-24)));
    return ratio - atan(ratio);
  }

  template <class T>
  EMP_HD T exact_value(const Vec<T, 2>& x) const {
    return abs(x[1]) + lost_angle(x[0]) - lost_angle(T(1));
  }

  std::string start_fault(const Vec<double, 2>& x) const {
    const double angle = std::abs(std::remainder(x[1], 2 * pi));
    const double lost = lost_angle(Plain<double>(x[0])).value;
    if (x[0] < speed)
      return "r is below game.speed, where the swimmer circles faster than the pursuer";
    if (angle < pi - lost - 1e-12) {
      return "the swimmer does better by first going back to r = game.speed. At this r, |theta| "
             "must be at least " +
             std::to_string(pi - lost);
    }
    if (angle + lost <= lost_angle(Plain<double>(1)).value)
      return "the swimmer is too slow to escape from there";
    return "";
  }

  /// Of the four extremals from a start, the equilibrium is the one on which she swims outward and
  /// he takes the short way.
  EMP_HD static bool admits(const Vec<double, 2>& x, const Vec<double, 2>& costate) {
    return costate[0] > 0 && costate[1] * x[1] > 0;
  }

  /// The paper's Table 1: |u_1| is 1, and her velocity is at right angles to her relative velocity.
  EMP_HD Vec<double, 2> diagnose(const Vec<double, 2>& x, const Vec<double, 3>& u) const {
    const auto& [pursuit, across, outward] = u;
    const double relative = speed * across - x[0] * pursuit;
    const double angle = std::atan2(std::abs(outward * relative - across * speed * outward),
                                    speed * square(outward) + across * relative);
    return {square(std::abs(pursuit) - 1), square(angle - pi / 2)};
  }

  static void draw(auto& canvas, const Vec<double, 2>& x, const Vec<double, 3>& integrals) {
    const auto& [r, theta] = x;
    for (const auto& [view, turn] :
         {std::pair{"The lake", integrals[0]},
          std::pair{"The lake, with the pursuer held at the top", 0.0}}) {
      canvas.point(view, "swimmer", {r * std::sin(theta + turn), r * std::cos(theta + turn)});
      canvas.point(view, "pursuer", {std::sin(turn), std::cos(turn)});
      canvas.circle(view, 0, 0, 1);
    }
  }

  /// The paper's appendix B, which gives no coefficients.
  EMP_HD static zero_sum::RewardParts heuristic_rewards(const auto& step) {
    constexpr double prize = 10;
    constexpr double capture_angle = 0.05;
    const double r = step.after[0];
    const double angle = std::abs(step.after[1]);
    const double pursuit = step.controls[0];
    const double direction = pursuit * step.before[1] > 0 ? 1 : -1;

    const double pursuer =
        0.1 * step.seconds * ((pi - angle) * (1 + 1 / pi) + std::abs(pursuit) + direction) -
        (angle - std::abs(step.before[1]));
    const double swimmer = r - step.before[0] + step.seconds * (0.1 * angle - 0.5 * (1 - r) - 0.1);
    double outcome = 0;
    if (step.has_ended) outcome = angle > capture_angle ? prize * angle : -prize;
    if (step.has_timed_out) outcome = square(r) * angle - prize;
    return {{pursuer, swimmer}, {-outcome, outcome}};
  }
};

EMP_REGISTER_ZERO_SUM_GAME(LadyInTheLake, "lady_in_the_lake");

}  // namespace
}  // namespace emp
