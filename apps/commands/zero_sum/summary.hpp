#pragma once

#include "report/summary.hpp"

namespace emp::zero_sum {

/// The verdict and the tables, from the content of `metrics.json`.
Summary summary_of(const Json& metrics);

}  // namespace emp::zero_sum
