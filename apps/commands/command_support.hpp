#pragma once

/// Steps that several commands share.

#include <c10/core/Device.h>

#include "commands/commands.hpp"
#include "commands/output_folder.hpp"
#include "emp/core/json.hpp"
#include "learners/checkpoint.hpp"
#include "report/summary.hpp"
#include "run/choices.hpp"

namespace emp {

/// The file with the command line's settings over it.
Config read_config(const std::filesystem::path& file, const CommandOptions& options);
/// That of `--config`, or else of the run that is resumed.
Config read_config(const CommandOptions& options);

TrainingFolder open_training_folder(const CommandOptions& options, const RunChoices& choices,
                                    const std::string& app);
/// Repeats the run's verdict and exit status. Throws InputError if its game has changed.
CommandResult already_finished(const TrainingFolder& folder, const Verdict& verdict);

/// Runs `train` on the folder's checkpoint, and writes `log.csv` whether or not it succeeds.
/// Returns the log, and adds the time to `metrics`. Throws InputError if the game has changed since
/// the checkpoint.
TrainingLog train_in(const TrainingFolder& folder, const RunChoices& choices, Json& metrics,
                     const std::function<void(Checkpoint&)>& train);

/// The entries that every `metrics.json` starts with.
Json describe_run(const std::string& game, const RunChoices& choices, c10::Device device);

/// Copies what an evaluation reports of the training from that run's `metrics.json`.
void add_training_figures(Json& metrics, const std::filesystem::path& run);

/// `emp_eval` for a zero-sum run.
CommandResult evaluate_zero_sum(const CommandOptions& options, const Config& config);

/// Writes `metrics.json` with the verdict, as the folder's last file, and gives what to print.
CommandResult conclude(const Summary& summary, Json metrics, const std::filesystem::path& folder);

/// What `conclude` wrote there. It is `ok` if the folder has none. Each reason has the status of
/// the whole.
Verdict stored_verdict(const std::filesystem::path& folder);

}  // namespace emp
