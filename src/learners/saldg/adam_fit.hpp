#pragma once

#include "learners/saldg/conditions.hpp"

namespace emp::zero_sum {

/// The paper's fit: networks of two hidden layers and the final time, by gradient steps at random
/// times. They start from the guess, and meet the initial condition exactly.
Path fit_by_adam(const PontryaginConditions& conditions, const Tensor& start,
                 const RandomStream& random, Trainer& trainer);

}  // namespace emp::zero_sum
