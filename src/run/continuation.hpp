#pragma once

/// Training that begins with the weights of a finished run.

#include "run/experiment.hpp"

namespace emp {

/// Sets `from`, and the run's own `network` section, which gives its weights their meaning.
void continue_from(Config& config, const std::filesystem::path& run);

/// A learner that is ready to train. The checkpoint keeps the weights that it began with, so a
/// resumed training does not need the earlier run. Throws InputError for a run that does not fit.
std::unique_ptr<Learner> start_learner(const Experiment& experiment, Checkpoint& checkpoint,
                                       at::Device device);

/// Throws that error without training anything.
void check_origin(const Experiment& experiment);

}  // namespace emp
