#include "commands/command_support.hpp"
#include "commands/score_files.hpp"
#include "core/device.hpp"
#include "emp/run/stored_run.hpp"
#include "run/continuation.hpp"
#include "run/device_choice.hpp"
#include "run/model_file.hpp"
#include "run/opponent_option.hpp"

namespace emp {

CommandResult train_run(const CommandOptions& options) {
  use_threads(options.threads);
  Config config = options.config.empty() && !options.from.empty()
                      ? read_config(options.from / "config.yaml", options)
                      : read_config(options);
  if (!options.from.empty()) continue_from(config, options.from);
  const Experiment experiment = Experiment::from(config);
  if (options.resume.empty()) check_origin(experiment);
  const GameInfo& info = experiment.game->info();
  const at::Device device = training_device(options.device, experiment);
  const TrainingFolder folder = open_training_folder(options, experiment, "emp_train");
  if (folder.is_finished()) return already_finished(folder, stored_verdict(folder.path()));

  Json metrics = describe_run(info.name, experiment, device);
  metrics["opponent"] = "self";
  if (!experiment.origin.empty()) metrics["from"] = experiment.origin.filename();
  std::shared_ptr<const Policy> policy;
  ModelTensors model;
  const TrainingLog log = train_in(folder, experiment, metrics, [&](Checkpoint& checkpoint) {
    const std::unique_ptr<Learner> learner = start_learner(experiment, checkpoint, device);
    learner->train();
    model = learner->tensors();
    metrics.update(learner->summary());
    policy = learner->policy();
  });
  // Only now, or a kill could leave it without a checkpoint.
  save_model(folder.model(), info, model);
  metrics["model"] = hash_of_model(folder.path());
  if (!device.is_cpu())
    policy =
        StoredRun::load(folder.path(), experiment, evaluation_device(options.device, experiment))
            .policy;
  const Conditions conditions = read_conditions({}, experiment, {}, at::kCPU);
  CommandResult outcome =
      score(experiment, *policy, {}, conditions, log, std::move(metrics), folder.path());
  folder.tidy();
  return outcome;
}

}  // namespace emp
