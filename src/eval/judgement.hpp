#pragma once

/// The verdicts on general-sum results. `docs/troubleshooting.md` explains each reason.

#include <cmath>

#include "emp/eval/verdict.hpp"
#include "learners/training_log.hpp"

namespace emp {

/// Shares of the starts.
inline constexpr Limits avoidable_collision_limits{0.01, 0.1};
inline constexpr Limits colliding_equilibria_limits{0.25, 0.5};
inline constexpr Limits beaten_truth_limits{0.05, 1};
/// The share of the states of all plays.
inline constexpr Limits outside_domain_limits{0.05, 0.5};
/// Shares of the costs.
inline constexpr Limits excess_cost_limits{0.05, 0.5};
inline constexpr Limits saved_cost_limits{0.01, INFINITY};
inline constexpr Limits best_response_limits{0.1, 0.4};
inline constexpr Limits relapse_limits{0.25, INFINITY};
inline constexpr int stray_collisions = 5;  ///< 1% of the validation's usual starts.
inline constexpr Limits grid_error_limits{0.05, INFINITY};

/// The best and the final validation cost of a training, for `metrics.json`. Null if it has none.
Json summarise_validation(const TrainingLog& log);

/// On a training or an evaluation, from its metrics. It weighs the network alone, since the
/// look-ahead can cover for one that has learned nothing.
Verdict judge_run(const Json& metrics);

/// On the results of `emp_solve`.
Verdict judge_solutions(const Json& metrics);

}  // namespace emp
