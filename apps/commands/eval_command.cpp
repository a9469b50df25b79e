#include "commands/command_support.hpp"
#include "commands/score_files.hpp"
#include "core/device.hpp"
#include "emp/run/stored_run.hpp"
#include "io/starts_file.hpp"
#include "run/device_choice.hpp"
#include "run/opponent_option.hpp"

namespace emp {

CommandResult evaluate_run(const CommandOptions& options) {
  use_threads(options.threads);
  const Config config = read_config(options.run / "config.yaml", options);
  if (is_zero_sum(config)) return evaluate_zero_sum(options, config);
  const Experiment experiment = Experiment::from(config);
  const GameInfo& info = experiment.game->info();
  const Tensor own_starts = options.starts.empty() ? Tensor() : read_starts(options.starts, info);
  const at::Device device = evaluation_device(options.device, experiment);
  const StoredRun run = StoredRun::load(options.run, experiment, device);
  const PlayConditions conditions =
      read_conditions(options.opponent, experiment, own_starts, device);

  Json metrics = describe_run(info.name, experiment, device);
  add_training_figures(metrics, options.run);
  metrics["opponent"] = options.opponent;
  if (!run.changes.empty()) metrics["changed_since_training"] = run.changes;
  const std::filesystem::path folder =
      claim_output_folder(options.out, options.run / "eval", experiment.yaml);
  return score(experiment, *run.policy, own_starts, conditions, {}, std::move(metrics), folder);
}

}  // namespace emp
