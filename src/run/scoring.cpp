#include "run/scoring.hpp"

#include <fmt/format.h>

#include "emp/core/errors.hpp"
#include "emp/eval/certificate.hpp"
#include "emp/eval/judgement.hpp"
#include "emp/report/reports.hpp"
#include "emp/run/results.hpp"
#include "emp/run/tables.hpp"
#include "run/command_support.hpp"

namespace emp {

Experiment read_experiment(const Config& config) {
  Experiment experiment = Experiment::from(config);
  if (experiment.evaluation.certify > 0 && !experiment.predicts_safety()) {
    throw InputError(fmt::format("a certificate needs a prediction of safety, and {} learns none",
                                 experiment.method));
  }
  return experiment;
}

CommandResult score(const Experiment& experiment, const Policy& policy, const Tensor& own_starts,
                    const PlayConditions& conditions, const TrainingLog& log, Json metrics,
                    const std::filesystem::path& folder) {
  const Game& game = *experiment.game;
  const Evaluator evaluator{game, policy, experiment.evaluation,
                            static_cast<uint64_t>(experiment.seed)};
  const TestSet tests = make_test_set(game, experiment.evaluation, experiment.bvp, own_starts);
  const Evaluation evaluation = evaluate(evaluator, tests, conditions);
  metrics["noise"] = conditions.noise;
  if (experiment.evaluation.tuning && !own_starts.defined()) metrics["tuning"] = true;
  if (const Json validation = summarise_validation(log); !validation.is_null())
    metrics["validation"] = validation;
  metrics.update(evaluation.metrics);
  if (experiment.evaluation.certify > 0) {
    metrics["certificate"] = certify(
        evaluator,
        make_test_set(game, experiment.evaluation, experiment.bvp, certification_starts(evaluator))
            .truth);
  }
  const Summary summary = summarise_run(metrics);
  write_trajectories(folder / "trajectories.csv", game.info(), evaluation);
  write_plays(folder / "plays.csv", evaluation);
  report_run(summary, log, evaluator, tests, evaluation).write(folder / "report.html");
  return conclude(summary, std::move(metrics), folder);
}

}  // namespace emp
