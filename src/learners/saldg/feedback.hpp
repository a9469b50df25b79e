#pragma once

#include "learners/saldg/learner.hpp"

namespace emp::zero_sum {

/// Fits a value function to the converged paths, and sets the feedback policy that follows it.
///
/// Along an equilibrium the costate is the value's gradient. Controls that come from that gradient
/// saturate exactly and switch sharply, which a fit to the controls themselves would blur.
void fit_feedback(const Task& task, const SaldgSettings& settings, Trainer& trainer,
                  Learned& learned);

/// The points of all converged paths: [N, 2n]. Undefined if there are none.
Tensor converged_points(const std::vector<Path>& paths);

}  // namespace emp::zero_sum
