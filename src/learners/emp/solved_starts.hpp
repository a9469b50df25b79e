#pragma once

#include "learners/emp/settings.hpp"
#include "learners/learner.hpp"
#include "solvers/start_solver.hpp"

namespace emp {

/// Equilibria to learn from. Their starts have a stream of their own, apart from all that are
/// scored.
struct SolvedStarts {
  /// The checkpoint keeps the solutions. Throws if none is found.
  ///
  /// Each solution is also played `detours` times with a wave on its controls, against which its
  /// gains hold it. The solutions alone would not show how to return to them, and a controller that
  /// does not know that runs off.
  SolvedStarts(const Setup& setup, const EmpSettings& settings, int count,
               Accuracy accuracy = Accuracy::full, int detours = 0);

  Batch rows;    ///< As `rollout_rows` gives them, labelled by a sweep along the solutions.
  Json summary;  ///< For `metrics.json`.
};

}  // namespace emp
