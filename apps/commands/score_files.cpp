#include "commands/score_files.hpp"

#include "commands/command_support.hpp"
#include "commands/results.hpp"
#include "commands/tables.hpp"
#include "eval/judgement.hpp"
#include "report/reports.hpp"
#include "run/scoring.hpp"

namespace emp {

CommandResult score(const Experiment& experiment, const Policy& policy, const Tensor& own_starts,
                    const Conditions& conditions, const TrainingLog& log, Json metrics,
                    const std::filesystem::path& folder) {
  const Scoring scoring(experiment, policy, own_starts, conditions);
  if (const Json validation = summarise_validation(log); !validation.is_null())
    metrics["validation"] = validation;
  metrics.update(scoring.evaluation.metrics);
  const Summary summary = summarise_run(metrics);
  write_trajectories(folder / "trajectories.csv", experiment.game->info(), scoring.evaluation);
  write_plays(folder / "plays.csv", experiment.game->info(), scoring.evaluation);
  report_run(summary, log, scoring.evaluator, scoring.tests, scoring.evaluation)
      .write(folder / "report.html");
  return conclude(summary, std::move(metrics), folder);
}

}  // namespace emp
