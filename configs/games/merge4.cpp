#include "merge.hpp"

namespace emp {
namespace {

struct Merge4 : Merge<4> {
  static constexpr auto states = names("x_1", "y_1", "v_1", "psi_1", "x_2", "y_2", "v_2", "psi_2",
                                       "x_3", "y_3", "v_3", "psi_3", "x_4", "y_4", "v_4", "psi_4");
  static constexpr auto controls = per_player(names("a_1", "steer_1"), names("a_2", "steer_2"),
                                              names("a_3", "steer_3"), names("a_4", "steer_4"));
  static constexpr auto constraints = names("car_plus_1", "car_plus_2", "car_plus_3");
};

EMP_REGISTER_GAME(Merge4, "merge4");

}  // namespace
}  // namespace emp
