#include "merge.hpp"

namespace emp {
namespace {

struct Merge6 : Merge<6> {
  static constexpr auto states = names("x_1", "y_1", "v_1", "psi_1", "x_2", "y_2", "v_2", "psi_2",
                                       "x_3", "y_3", "v_3", "psi_3", "x_4", "y_4", "v_4", "psi_4",
                                       "x_5", "y_5", "v_5", "psi_5", "x_6", "y_6", "v_6", "psi_6");
  static constexpr auto controls =
      per_player(names("a_1", "steer_1"), names("a_2", "steer_2"), names("a_3", "steer_3"),
                 names("a_4", "steer_4"), names("a_5", "steer_5"), names("a_6", "steer_6"));
  static constexpr auto constraints =
      names("car_plus_1", "car_plus_2", "car_plus_3", "car_plus_4", "car_plus_5");
};

EMP_REGISTER_GAME(Merge6, "merge6");

}  // namespace
}  // namespace emp
