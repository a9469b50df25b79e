#include "turning_cars.hpp"

namespace emp {
namespace {

/// Three cars keep clear of each other, as in Lin and Bansal (2024).
struct ThreeCars : TurningCars<3> {
  static constexpr auto states =
      names("x_1", "y_1", "theta_1", "x_2", "y_2", "theta_2", "x_3", "y_3", "theta_3");
  static constexpr auto periodic = names("theta_1", "theta_2", "theta_3");
  static constexpr auto controls = per_player(names("u_1"), names("u_2"), names("u_3"));
  static constexpr auto constraints = names("next", "previous");
};

EMP_REGISTER_GAME(ThreeCars, "three_cars");

}  // namespace
}  // namespace emp
