#include "emp/sim/opponents.hpp"

#include <algorithm>
#include <utility>

#include "runtime/held_controls.hpp"
#include "sim/plain_game.hpp"

namespace emp {

FeedbackLaw constant_opponent(const Game& game) {
  return FeedbackLaw([&game](const States& at) { return idle_controls(game, at); });
}

FeedbackLaw adversarial_opponent(const Game& game, const Controller& victim, const TimeGrid& grid,
                                 const std::vector<int>& seats, const std::optional<Box>& bounds) {
  runtime::Team victims;
  for (const int seat : seats) victims.members |= runtime::Team::of(seat).members;
  return FeedbackLaw(
      [&game, &victim, victims, box = bounds.value_or(game.info().controls),
       physics = std::make_shared<PlainGame>(
           game, grid.control_period, grid.outlasts(game.info().horizon))](const States& at) {
        return for_each_state(
            game, at, victim.controls(at),
            [&](int64_t /*row*/, double time, const double* state, double* controls) {
              runtime::play_adversary(
                  *physics, time, state, victims, box.lower, box.upper, controls,
                  thread_scratch<runtime::TeamChoices>(runtime::adversary_bytes(physics->facts)));
            });
      });
}

FeedbackLaw recorded_controls(Tensor controls, const TimeGrid& grid) {
  return FeedbackLaw([controls = std::move(controls), grid](const States& at) {
    return controls[std::min(grid.node_at(at.times[0].item<double>()), grid.periods - 1)];
  });
}

}  // namespace emp
