#include "turning_cars.hpp"

namespace emp {
namespace {

/// Air3D in six states, as Bansal and Tomlin (2021) have it.
struct Pursuit : TurningCars<2> {
  static constexpr auto states = names("x_1", "y_1", "theta_1", "x_2", "y_2", "theta_2");
  static constexpr auto periodic = names("theta_1", "theta_2");
  static constexpr auto controls = per_player(names("u_1"), names("u_2"));
  static constexpr auto constraints = names("collision");
};

EMP_REGISTER_GAME(Pursuit, "pursuit");

}  // namespace
}  // namespace emp
