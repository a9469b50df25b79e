#pragma once

#include "emp/eval/verdict.hpp"
#include "eval/evaluation.hpp"
#include "eval/reach/opponents.hpp"

namespace emp {

/// Scores a safety value by plays of the safest controls, and against the grid if there is one.
/// The plays that it returns are against the conditions' opponent, or else the learned worst.
Evaluation evaluate_reach(const Contest& contest, const Tensor& starts,
                          const PlayConditions& conditions);

Verdict judge_reach(const Json& metrics);

}  // namespace emp
