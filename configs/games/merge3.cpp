#include "merge.hpp"

namespace emp {
namespace {

struct Merge3 : Merge<3> {
  static constexpr auto states = names("x_1", "y_1", "v_1", "psi_1", "x_2", "y_2", "v_2", "psi_2",
                                       "x_3", "y_3", "v_3", "psi_3");
  static constexpr auto controls =
      per_player(names("a_1", "steer_1"), names("a_2", "steer_2"), names("a_3", "steer_3"));
  static constexpr auto constraints = names("car_plus_1", "car_plus_2");
};

EMP_REGISTER_GAME(Merge3, "merge3");

}  // namespace
}  // namespace emp
