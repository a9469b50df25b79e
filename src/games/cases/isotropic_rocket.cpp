#include "emp/games/zero_sum/register.hpp"

namespace emp {
namespace {

/// Isaacs's isotropic rocket. A pursuer with velocity v and thrust F chases an evader of speed w,
/// who is at d from it. Both steer by unit vectors, and the payoff is the time to capture.
///
///     ḋ = w e - v,   v̇ = F p,   L = 1,   capture at |d| = ℓ
struct IsotropicRocket {
  static constexpr auto states = names("d_x", "d_y", "v_x", "v_y");
  static constexpr auto controls = per_player(names("p_x", "p_y"), names("e_x", "e_y"));
  static constexpr auto control_sets = per_player(ControlSet::sphere, ControlSet::sphere);

  double thrust = 1;    // F
  double speed = 0.5;   // w
  double radius = 0.3;  // ℓ

  void parameters(auto& bind) {
    bind("thrust", thrust, positive);
    bind("speed", speed, positive);
    bind("radius", radius, positive);
  }

  template <class T>
  EMP_HD Vec<T, 4> dynamics(const Vec<T, 4>& x, const Vec<T, 4>& u) const {
    return {speed * u[2] - x[2], speed * u[3] - x[3], thrust * u[0], thrust * u[1]};
  }

  template <class T>
  EMP_HD T running_cost(const Vec<T, 4>& /*x*/, const Vec<T, 4>& /*u*/) const {
    return 1;
  }

  template <class T>
  EMP_HD T payoff(const Vec<T, 4>& /*x*/) const {
    return 0;
  }

  template <class T>
  EMP_HD T remaining(const Vec<T, 4>& x) const {
    return norm(x[0], x[1]) - radius;
  }

  std::string start_fault(const Vec<double, 4>& x) const {
    if (radius <= square(speed) / (2 * thrust))
      return "the evader can dodge for ever unless game.radius is above speed² / (2 thrust)";
    return must_swerve(x) ? "on a straight course the evader would be caught as the pursuer first "
                            "passes, so it must swerve along the capture circle"
                          : "";
  }

  /// On an extremal both hold one heading. If that path cuts the capture circle on the way, the
  /// equilibrium has an arc along the circle, where Pontryagin's smooth conditions do not hold.
  bool must_swerve(const Vec<double, 4>& x) const {
    constexpr int samples = 1000;
    const auto& [dx, dy, vx, vy] = x;
    const double end = exact_value(as_constants<Plain<double>, 4>(x.items)).value;
    const double heading = std::atan2(dy - vy * end, dx - vx * end);
    for (int k = 1; k < samples; ++k) {
      const double time = end * k / samples;
      const double lead = speed * time - thrust / 2 * square(time);
      if (std::hypot(dx - vx * time + lead * std::cos(heading),
                     dy - vy * time + lead * std::sin(heading)) < radius)
        return true;
    }
    return false;
  }

  void draw(auto& canvas, const Vec<double, 4>& x) const {
    canvas.point("Seen from the pursuer", "evader", {x[0], x[1]});
    canvas.circle("Seen from the pursuer", 0, 0, radius);
  }

  /// The least T with |d - v T| = ℓ - w T + F T² / 2. Each step is one that the difference of the
  /// two sides could not cover, so no root is passed.
  template <class T>
  EMP_HD T exact_value(const Vec<T, 4>& x) const {
    const auto& [dx, dy, vx, vy] = x;
    T time = 0;
    for (int iteration = 0; iteration < 60; ++iteration) {
      const T distance = norm(dx - vx * time, dy - vy * time);
      const T excess = distance - (radius - speed * time + thrust / 2 * square(time));
      const T closing =
          ((dx - vx * time) * vx + (dy - vy * time) * vy) / distance + thrust * time - speed;
      time += (sqrt(max(square(closing) + 2 * thrust * excess, T(1e-24))) - closing) / thrust;
      if (abs(excess) < 1e-14) break;
    }
    return time;
  }
};

EMP_REGISTER_ZERO_SUM_GAME(IsotropicRocket, "isotropic_rocket");

}  // namespace
}  // namespace emp
