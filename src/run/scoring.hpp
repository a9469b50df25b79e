#pragma once

#include "emp/learners/training_log.hpp"
#include "emp/run/commands.hpp"
#include "emp/run/experiment.hpp"

namespace emp {

/// An experiment whose evaluation can be done.
Experiment read_experiment(const Config& config);

/// Evaluates the policy, adds the figures to `metrics`, and writes the folder's result files.
CommandResult score(const Experiment& experiment, const Policy& policy, const Tensor& own_starts,
                    const PlayConditions& conditions, const TrainingLog& log, Json metrics,
                    const std::filesystem::path& folder);

}  // namespace emp
