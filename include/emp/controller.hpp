#pragma once

/// Controllers, and the simulator that plays them. A controller maps rows of times and states to
/// rows of all players' controls.
///
///     const emp::TrainedModel model("runs/case1-emp-fast-seed0");
///     const emp::LookaheadController ours = model.controller(/*seat=*/0);
///     const emp::FeedbackLaw theirs = emp::constant_opponent(model.game());
///     const auto grid = emp::TimeGrid::covering(3.0, /*period=*/0.02, /*integration_step=*/0.005);
///     const auto played = emp::simulate(model.game(), {&ours, &theirs}, starts, grid);
///     const emp::Tensor collided = emp::totals(model.game(), played).collided();
///
/// The look-ahead remembers a plan for each row. The usual mistake is to share one between plays
/// that run side by side: give each a `LookaheadController::Memory`.

#include "emp/model.hpp"
#include "emp/sim/opponents.hpp"
