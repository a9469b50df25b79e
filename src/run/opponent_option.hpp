#pragma once

#include <filesystem>

#include "run/experiment.hpp"

namespace emp {

/// As `emp_eval` takes them.
struct PlayOptions {
  std::string opponent = "self";
  std::optional<int> seat;       ///< From 0. By default the first that the run can play.
  std::filesystem::path filter;  ///< A run of the method reach.
};

struct Conditions : PlayConditions {
  std::shared_ptr<const Experiment> filter_experiment;
};

/// Throws InputError for an opponent, a seat or a filter that does not fit the experiment.
Conditions read_conditions(const PlayOptions& options, const Experiment& experiment,
                           const Tensor& own_starts, at::Device device);

}  // namespace emp
