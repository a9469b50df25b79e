#pragma once

#include <string_view>

#include "run/experiment.hpp"
#include "run/zero_sum/experiment.hpp"

namespace emp {

/// The device for `--device auto|cpu|cuda`, after it has been checked on this experiment.
at::Device training_device(std::string_view request, const Experiment& experiment);
at::Device training_device(std::string_view request, const zero_sum::Experiment& experiment);
at::Device evaluation_device(std::string_view request, const Experiment& experiment);

}  // namespace emp
