#pragma once

/// A loss term of your own, which joins EMP's and EHPINN's when its weight is set.
///
///     struct SafetyFloor {
///       double margin = 0;
///       void parameters(const emp::Binder& bind) { bind("margin", margin); }
///       emp::Tensor errors(const emp::Game& game, const emp::Batch& batch) const;
///     };
///     EMP_REGISTER_LOSS(SafetyFloor, "safety_floor");
///
/// Its keys are then `losses.safety_floor.weight` and `losses.safety_floor.margin`. `errors` gives
/// each player's error at each row, [P, N], from the batch's tensors. Each is named `part.tensor`:
///
///     part       its rows                          its own tensors
///     rollout    on the controller's own plays     cost_label, safety_label
///     boundary   uniform, at the horizon           terminal_cost, constraint
///     interior   uniform, with `residual.enabled`  flow, cost_rate, constraint
///     next       one period on, in refinement      period_cost, period_constraint
///
/// Every part also has `time`, `state`, and the networks' `cost` and `safety`. Those two and the
/// labels are jets, [P, N, 2 + x]: a value, its derivative by time, and its gradient. `flow` is (0,
/// 1, f), so its dot product with a jet is that function's rate of change along the play.
///
/// On a GPU a step is recorded once. So the usual mistake is to read a number on the host with
/// `item()`.

#include <ATen/TensorOperators.h>

#include "emp/learners/register_loss.hpp"
