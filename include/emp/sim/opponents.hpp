#pragma once

/// Controllers that do not cooperate. Each refers to its arguments, which must outlive it.

#include "emp/sim/simulator.hpp"

namespace emp {

/// Spends the least on running cost. In the shipped games it holds its speed and course.
FeedbackLaw constant_opponent(const Game& game);

/// Seeks the collision of `victim`, who plays in `seats`. Each period it takes the corner of the
/// other players' bounds, or the constant opponent's control, that brings the victim the least gap
/// if all controls are then held. It keeps within `bounds`, if they are given.
FeedbackLaw adversarial_opponent(const Game& game, const Controller& victim, const TimeGrid& grid,
                                 const std::vector<int>& seats = {0},
                                 const std::optional<Box>& bounds = {});

/// Plays `controls` [K, N, u] whatever the state. Rows are told apart by their position.
FeedbackLaw recorded_controls(Tensor controls, const TimeGrid& grid);

}  // namespace emp
