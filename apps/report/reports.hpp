#pragma once

/// `report.html` for each kind of output folder.

#include "eval/evaluation.hpp"
#include "learners/training_log.hpp"
#include "report/page.hpp"
#include "report/summary.hpp"
#include "report/track.hpp"
#include "solvers/level_set.hpp"

namespace emp {

Page report_run(const Summary& results, const TrainingLog& log, const Evaluator& evaluator,
                const TestSet& tests, const Evaluation& evaluation);

Page report_solutions(const Summary& results, const Game& game, const Solutions& solutions);

Page report_level_set(const Summary& results, const GameInfo& info, const LevelSet& grid);

/// For a zero-sum game, with a track and a truth for each start.
Page report_paths(const Summary& results, const TrainingLog& log, const zero_sum::GameInfo& info,
                  const std::vector<Track>& tracks, const std::vector<zero_sum::Path>& truths);

/// Each of the game's diagnostics along the path.
void add_diagnostics(Page& page, const zero_sum::Game& game, const zero_sum::Path& path);

}  // namespace emp
