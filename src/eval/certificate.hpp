#pragma once

/// A statistical bound on the collision rate in self-play, among the starts that A calls safe.

#include "eval/evaluator.hpp"
#include "eval/ground_truth.hpp"

namespace emp {

/// The one-sided Clopper-Pearson upper bound on a rate that gave `events` in `trials`. It is wrong
/// with the chance `significance`.
double clopper_pearson_bound(int64_t events, int64_t trials, double significance);

/// The starts that `certify` tests. They depend on the seed, and are apart from all others.
Tensor certification_starts(const Evaluator& evaluator);

/// Sets A's threshold on `settings.certify` starts, and then bounds the rate on as many others.
/// `truth`, if given, is for `certification_starts`. It takes no part in the bound.
Json certify(const Evaluator& evaluator, const std::optional<GroundTruth>& truth);

}  // namespace emp
