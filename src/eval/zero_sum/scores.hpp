#pragma once

/// Scores solutions of a zero-sum game. `docs/zero_sum.md` defines each figure.

#include "emp/core/json.hpp"
#include "sim/zero_sum/play.hpp"
#include "solvers/free_time/bvp.hpp"

namespace emp::zero_sum {

struct EvaluationSettings {
  bool ground_truth = true;
  int starts = 400;  ///< Fresh ones, for a feedback policy.
  Timing timing{.period = 0.01};
  double deviation = 0.5;  ///< The size of the deviating opponent's error, in half widths.

  void parameters(const Binder& bind);
};

/// The path's figures, the game's diagnostics, and its errors if `truth` has converged.
Json score_path(const Game& game, const Path& path, const Path& truth);

/// The first start's figures, with the largest errors and mean diagnostics over all of `scores`.
Json summarise(const GameInfo& info, const std::vector<Json>& scores);

/// Plays `policy` from fresh starts: against itself, against an opponent who deviates, and against
/// the closed form if the game has one.
Json score_feedback(const Game& game, const Strategy& policy, const EvaluationSettings& settings,
                    const BvpSettings& bvp);

}  // namespace emp::zero_sum
