#pragma once

/// Controllers that do not cooperate. Each refers to its arguments, which must outlive it.

#include "emp/sim/simulator.hpp"

namespace emp {

/// Spends the least on running cost. In the shipped games it holds its speed and course.
FeedbackLaw constant_opponent(const Game& game);

/// Seeks a collision as `player`. Each period it takes the corner of its bounds, or the constant
/// opponent's control, that brings the least gap if it and the victim's present control are held.
FeedbackLaw adversarial_opponent(const Game& game, const Controller& victim, const TimeGrid& grid,
                                 int player);

/// Plays `controls` [K, N, u] whatever the state. Rows are told apart by their position.
FeedbackLaw recorded_controls(Tensor controls, const TimeGrid& grid);

}  // namespace emp
