#include "emp/games/register.hpp"

namespace emp {
namespace {

/// Case 3: two drones fly at each other from opposite corners of a square, and try to come to rest.
/// Each measures px and py from its own corner.
///
///     ṗ = v,   v̇ = (g tan ψ, -g tan φ, τ - g)
///     l = k (tan²ψ + tan²φ) + (τ - g)²,   terminal cost = -α (px + py) + pz² + |v|²
struct Drones {
  static constexpr auto states = names("px_1", "py_1", "pz_1", "vx_1", "vy_1", "vz_1",  //
                                       "px_2", "py_2", "pz_2", "vx_2", "vy_2", "vz_2");
  static constexpr auto controls =
      per_player(names("psi_1", "phi_1", "tau_1"), names("psi_2", "phi_2", "tau_2"));
  static constexpr auto constraints = names("collision");
  static constexpr auto symmetry = swap_halves;
  static constexpr bool has_standard_units = true;  // The defaults are the paper's.

  Vec<double, 2> far_corner{5.0, 5.0};  // m
  double gravity = 9.81;                // m/s²
  double tilt_cost = 100.0;             // k
  double progress_reward = 1e-6;        // α
  double radius = 0.9;                  // m; the drones collide at this distance

  void parameters(auto& bind) {
    bind("far_corner", far_corner);
    bind("gravity", gravity, positive);
    bind("tilt_cost", tilt_cost, positive);
    bind("progress_reward", progress_reward);
    bind("radius", radius, positive);
  }

  template <class T>
  EMP_HD Vec<T, 12> dynamics(T /*t*/, const Vec<T, 12>& x, const Vec<T, 6>& u) const {
    const auto& [psi1, phi1, tau1, psi2, phi2, tau2] = u;
    return {x[3], x[4],  x[5],  gravity * tan(psi1), -gravity * tan(phi1), tau1 - gravity,
            x[9], x[10], x[11], gravity * tan(psi2), -gravity * tan(phi2), tau2 - gravity};
  }

  template <class T>
  EMP_HD T running_cost(int player, T /*t*/, const Vec<T, 12>& /*x*/, const Vec<T, 6>& u) const {
    const auto& [psi, phi, tau] = part<3>(u, player);
    return tilt_cost * (square(tan(psi)) + square(tan(phi))) + square(tau - gravity);
  }

  template <class T>
  EMP_HD T terminal_cost(int player, const Vec<T, 12>& x) const {
    const auto& [px, py, pz, vx, vy, vz] = part<6>(x, player);
    return -progress_reward * (px + py) + square(pz) + square(vx) + square(vy) + square(vz);
  }

  template <class T>
  EMP_HD Vec<T, 1> gaps(int /*player*/, T /*t*/, const Vec<T, 12>& x) const {
    return {norm(far_corner[0] - x[6] - x[0], far_corner[1] - x[7] - x[1], x[8] - x[2]) - radius};
  }

  void draw(auto& canvas, const Vec<double, 12>& x) const {
    const char* view = "The drones";
    canvas.axes(view, {"x, m", "y, m", "height, m"});
    canvas.body(view, "drone 1", {x[0], x[1], x[2]}, radius / 2);
    canvas.body(view, "drone 2", {far_corner[0] - x[6], far_corner[1] - x[7], x[8]}, radius / 2);
  }

  /// One passes above the other, and both veer left, veer right or speed through.
  std::vector<Vec<double, 6>> guesses() const {
    std::vector<Vec<double, 6>> all;
    for (const double climb : {2.0, -2.0}) {
      for (const auto& [psi, phi] : {std::pair{0.05, 0.05}, {-0.05, -0.05}, {0.05, -0.05}}) {
        all.emplace_back(psi, phi, gravity + climb, psi, phi, gravity - climb);
      }
    }
    return all;
  }
};

EMP_REGISTER_GAME(Drones, "drones");

}  // namespace
}  // namespace emp
