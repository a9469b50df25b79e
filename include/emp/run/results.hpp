#pragma once

/// Results as text: the CSV files of an output folder, and the table that is printed.

#include <string>

#include "emp/eval/evaluation.hpp"

namespace emp {

std::string trajectories_csv(const GameInfo& info, const Trajectories& played);
std::string trajectories_csv(const GameInfo& info, const GroundTruth& truth);
std::string solutions_csv(const GroundTruth& truth);

/// From the content of `metrics.json`.
std::string results_table(const Json& metrics);

}  // namespace emp
