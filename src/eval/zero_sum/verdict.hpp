#pragma once

#include "emp/eval/verdict.hpp"

namespace emp::zero_sum {

/// The error of a payoff or a final time, as a share of the true one.
inline constexpr Limits error_limits{0.02, 0.25};

/// From the content of a run's `metrics.json`. `docs/zero_sum.md` lists what is weighed.
Verdict judge(const Json& metrics);

/// The feasible starts from which a fit found nothing. Play that timed out is not among them.
int64_t failed_fits(const Json& statuses);

}  // namespace emp::zero_sum
