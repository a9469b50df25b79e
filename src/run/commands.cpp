// The commands that make, score and export a general-sum run.

#include "emp/run/commands.hpp"

#include <fmt/format.h>

#include "emp/core/device.hpp"
#include "emp/core/errors.hpp"
#include "emp/core/files.hpp"
#include "emp/deploy/export.hpp"
#include "emp/eval/certificate.hpp"
#include "emp/report/reports.hpp"
#include "emp/run/device_check.hpp"
#include "emp/run/model_file.hpp"
#include "emp/run/results.hpp"
#include "emp/run/starts_file.hpp"
#include "emp/run/tables.hpp"
#include "run/command_support.hpp"
#include "run/opponent_option.hpp"

namespace emp {
namespace {

namespace fs = std::filesystem;

Experiment read_experiment(const Config& config) {
  Experiment experiment = Experiment::from(config);
  if (experiment.evaluation.certify > 0 && !experiment.predicts_safety()) {
    throw InputError(fmt::format("a certificate needs a prediction of safety, and {} learns none",
                                 experiment.method));
  }
  return experiment;
}

/// Evaluates the policy, adds the figures to `metrics`, and writes the folder's result files.
Reply score(const Experiment& experiment, const Policy& policy, const Tensor& own_starts,
            const Conditions& conditions, const TrainingLog& log, Json metrics,
            const fs::path& folder) {
  const Game& game = *experiment.game;
  const Arena arena{game, policy, experiment.evaluation, static_cast<uint64_t>(experiment.seed)};
  const TestSet tests = make_test_set(game, experiment.evaluation, experiment.bvp, own_starts);
  const Evaluation evaluation = evaluate(arena, tests, conditions);
  metrics["noise"] = conditions.noise;
  metrics.update(evaluation.metrics);
  if (experiment.evaluation.certify > 0) {
    metrics["certificate"] = certify(
        arena,
        make_test_set(game, experiment.evaluation, experiment.bvp, certification_starts(arena))
            .truth);
  }
  const std::string table = results_table(metrics);
  write_trajectories(folder / "trajectories.csv", game.info(), evaluation.played);
  write_plays(folder / "plays.csv", evaluation);
  report_run(table, log, arena, tests, evaluation).write(folder / "report.html");
  write_json(folder / "metrics.json", metrics);
  return {fmt::format("{}\nResults are in {}\n", table, folder.string())};
}

}  // namespace

Reply train_run(const CommandOptions& options) {
  use_threads(options.threads);
  const Experiment experiment = read_experiment(read_config(options));
  const GameInfo& info = experiment.game->info();
  const at::Device device = choose_device(options.device);
  check_device(experiment.game, experiment.emp.network, device);
  const TrainingFolder folder = open_training_folder(options, experiment);
  if (folder.is_finished()) return already_finished(folder);

  Json metrics = describe_run(info.name, experiment, device);
  metrics["opponent"] = "self";
  std::shared_ptr<const Policy> policy;
  const TrainingLog log = train_in(folder, experiment, metrics, [&](Checkpoint& checkpoint) {
    const std::unique_ptr<Learner> learner = experiment.make_learner(checkpoint, device);
    learner->train();
    save_model(folder.path() / "model.pt", info, learner->tensors());
    metrics.update(learner->summary());
    policy = learner->policy();
  });
  Reply reply = score(experiment, *policy, {}, {.noise = experiment.evaluation.noise}, log,
                      std::move(metrics), folder.path());
  folder.tidy();
  return reply;
}

Reply evaluate_run(const CommandOptions& options) {
  use_threads(options.threads);
  const Experiment experiment = read_experiment(read_config(options.run / "config.yaml", options));
  const GameInfo& info = experiment.game->info();
  const Tensor own_starts =
      options.starts.empty() ? Tensor() : read_columns(options.starts, info.state_names);
  const at::Device device = choose_device(options.device);
  const StoredRun run = StoredRun::load(options.run, experiment, device);
  const Conditions conditions = read_conditions(
      options.opponent, experiment,
      own_starts.defined() ? own_starts.size(0) : experiment.evaluation.starts, device);

  Json metrics = describe_run(info.name, experiment, device);
  if (const fs::path file = options.run / "metrics.json"; fs::exists(file)) {
    if (const Json seconds = read_json(file).value("train_seconds", Json()); seconds.is_number())
      metrics["train_seconds"] = seconds;
  }
  metrics["opponent"] = options.opponent;
  if (!run.changes.empty()) metrics["changed_since_training"] = run.changes;
  const fs::path folder = claim_output_folder(options.out, options.run / "eval", experiment.yaml);
  return score(experiment, *run.policy, own_starts, conditions, {}, std::move(metrics), folder);
}

Reply export_run(const CommandOptions& options) {
  const fs::path file = options.out.empty() ? options.run / "controller.hpp" : options.out;
  if (fs::exists(file))
    throw InputError(file.string() +
                     " already exists, and is never overwritten. Choose another --out");
  const std::string header = export_header(StoredRun::load(options.run), options.name);
  if (file.has_parent_path()) fs::create_directories(file.parent_path());
  write_file(file, header);
  return {fmt::format("Wrote {}. It holds the network controller, without the look-ahead.\n",
                      file.string())};
}

}  // namespace emp
