#pragma once

#include "run/experiment.hpp"

namespace emp {

/// The conditions for `--opponent NAME` or `NAME:ARGUMENT`, with the experiment's noise. Without
/// `own_starts`, those of the experiment's stream are played.
PlayConditions read_conditions(const std::string& opponent, const Experiment& experiment,
                               const Tensor& own_starts, at::Device device);

}  // namespace emp
