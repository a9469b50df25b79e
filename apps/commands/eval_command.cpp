#include "commands/command_support.hpp"
#include "commands/score_files.hpp"
#include "core/device.hpp"
#include "emp/run/stored_run.hpp"
#include "io/starts_file.hpp"
#include "learners/reach/policy.hpp"
#include "run/device_choice.hpp"
#include "run/model_file.hpp"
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
  const std::optional<int> seat = options.seat > 0 ? std::optional(options.seat - 1) : std::nullopt;
  const Conditions conditions =
      read_conditions({options.opponent, seat, options.filter}, experiment, own_starts, device);
  if (experiment.learning.reach) run.reach_policy().guard(conditions.own_seat);

  Json metrics = describe_run(info.name, experiment, device);
  add_training_figures(metrics, options.run);
  metrics["opponent"] = options.opponent;
  metrics["model"] = hash_of_model(options.run);
  if (conditions.filter) metrics["filter"] = options.filter;
  if (!run.changes.empty()) metrics["changed_since_training"] = run.changes;
  const std::filesystem::path folder =
      claim_output_folder(options.out, options.run / "eval", experiment.yaml);
  return score(experiment, *run.policy, own_starts, conditions, {}, std::move(metrics), folder);
}

}  // namespace emp
