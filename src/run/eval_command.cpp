#include "emp/core/device.hpp"
#include "emp/run/device_choice.hpp"
#include "emp/run/starts_file.hpp"
#include "emp/run/stored_run.hpp"
#include "run/command_support.hpp"
#include "run/opponent_option.hpp"
#include "run/scoring.hpp"

namespace emp {

CommandResult evaluate_run(const CommandOptions& options) {
  use_threads(options.threads);
  const Experiment experiment = read_experiment(read_config(options.run / "config.yaml", options));
  const GameInfo& info = experiment.game->info();
  const Tensor own_starts = options.starts.empty() ? Tensor() : read_starts(options.starts, info);
  const at::Device device = evaluation_device(options.device, experiment);
  const StoredRun run = StoredRun::load(options.run, experiment, device);
  const PlayConditions conditions =
      read_conditions(options.opponent, experiment, own_starts, device);

  Json metrics = describe_run(info.name, experiment, device);
  if (const std::filesystem::path file = options.run / "metrics.json";
      std::filesystem::exists(file)) {
    const Json trained = read_json(file);
    if (trained.value("train_seconds", Json()).is_number())
      metrics["train_seconds"] = trained["train_seconds"];
    if (trained.value("validation", Json()).is_object())
      metrics["validation"] = trained["validation"];
  }
  metrics["opponent"] = options.opponent;
  if (!run.changes.empty()) metrics["changed_since_training"] = run.changes;
  const std::filesystem::path folder =
      claim_output_folder(options.out, options.run / "eval", experiment.yaml);
  return score(experiment, *run.policy, own_starts, conditions, {}, std::move(metrics), folder);
}

}  // namespace emp
