#pragma once

#include "learners/emp/settings.hpp"
#include "learners/learner.hpp"

namespace emp {

/// Equilibria to learn from. Their starts have a stream of their own, apart from all that are
/// scored.
struct SolvedStarts {
  /// The checkpoint keeps the solutions. Throws if none is found.
  SolvedStarts(const Setup& setup, const EmpSettings& settings, int count);

  Batch rows;    ///< As `rollout_rows` gives them, labelled by a sweep along the solutions.
  Json summary;  ///< For `metrics.json`.
};

}  // namespace emp
