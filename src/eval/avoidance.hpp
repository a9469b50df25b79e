#pragma once

#include "eval/evaluator.hpp"

namespace emp {

/// Whether the run's seats have controls that keep their constraints from each start, against the
/// same opponent and noise: [N].
///
/// It tries the network's own controls, constant ones and then pulses on the best so far, all in
/// hindsight. So a yes is proven by a play, and a no means that none was found.
Tensor is_avoidable(const Evaluator& evaluator, const Tensor& starts,
                    const PlayConditions& conditions, const Tensor& numbers);

}  // namespace emp
