#pragma once

#include <string>

#include "emp/core/json.hpp"

namespace emp {

/// The table that a general-sum run prints, from the content of `metrics.json`.
std::string results_table(const Json& metrics);

}  // namespace emp
