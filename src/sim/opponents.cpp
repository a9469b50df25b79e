#include "emp/sim/opponents.hpp"

#include <algorithm>
#include <utility>

#include <ATen/TensorOperators.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/unique_dim.h>
#include <ATen/ops/where.h>

namespace emp {

FeedbackLaw constant_opponent(const Game& game) {
  return FeedbackLaw([&game](const States& at) { return idle_controls(game, at); });
}

FeedbackLaw adversarial_opponent(const Game& game, const Controller& victim, const TimeGrid& grid) {
  const Tensor is_own = ~owned_controls(game.info(), 0);
  const Tensor corners =
      stack_points(game.info().controls.centre_and_corners()).slice(0, 1).masked_fill(~is_own, 0);
  const Tensor distinct = std::get<0>(at::unique_dim(corners, 0));
  return FeedbackLaw([=, &game, &victim](const States& at) {
    const Tensor own = at::cat(
        {constant_opponent(game).controls(at).unsqueeze(1), distinct.expand({at.size(), -1, -1})},
        1);
    if (game.info().num_constraints() == 0) return own.select(1, 0);
    const Tensor choices = at::where(is_own, own, victim.controls(at).unsqueeze(1));
    const int periods = std::max(grid.periods - grid.node_at(at.times[0].item<double>()), 1);
    // The gaps are followed between the steps, so these only have to resolve the motion.
    const ControlPeriod rest{periods * grid.control_period.duration, count_pieces(periods, 8)};
    const Tensor worst = least_gaps_when_held(game, at, choices, rest)[0].argmin(1);
    return choices.take_along_dim(worst.view({-1, 1, 1}), 1).squeeze(1);
  });
}

FeedbackLaw recorded_controls(Tensor controls, const TimeGrid& grid) {
  return FeedbackLaw([controls = std::move(controls), grid](const States& at) {
    return controls[std::min(grid.node_at(at.times[0].item<double>()), grid.periods - 1)];
  });
}

}  // namespace emp
