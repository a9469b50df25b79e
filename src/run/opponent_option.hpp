#pragma once

#include "emp/run/experiment.hpp"

namespace emp {

/// The conditions for `--opponent self|constant|adversarial|replay:FILE|run:RUN`, with the
/// experiment's noise. `starts` is how many will be played.
Conditions read_conditions(const std::string& opponent, const Experiment& experiment,
                           int64_t starts, at::Device device);

}  // namespace emp
