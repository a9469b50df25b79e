#pragma once

#include "commands/commands.hpp"
#include "learners/training_log.hpp"
#include "run/opponent_option.hpp"

namespace emp {

/// Evaluates the policy, adds the figures to `metrics`, and writes the folder's result files.
CommandResult score(const Experiment& experiment, const Policy& policy, const Tensor& own_starts,
                    const Conditions& conditions, const TrainingLog& log, Json metrics,
                    const std::filesystem::path& folder);

}  // namespace emp
