#include "commands/command_support.hpp"

#include <fmt/format.h>

#include "commands/tables.hpp"
#include "core/device.hpp"
#include "core/files.hpp"
#include "core/progress.hpp"
#include "core/text.hpp"
#include "emp/core/errors.hpp"
#include "process/stop_signals.hpp"
#include "run/model_file.hpp"

namespace emp {

namespace fs = std::filesystem;

namespace {

int exit_status(const Verdict& verdict) {
  return verdict.status() == Verdict::Status::failed ? failed_run : 0;
}

}  // namespace

Config read_config(const fs::path& file, const CommandOptions& options) {
  const Config as_written = Config::read(file);
  Config config = as_written;
  for (const std::string& setting : options.settings) config.set(setting);
  for (const auto& [flag, assignment] : options.flags) config.set(assignment, flag);
  // A resolved config spells out every setting, so another choice would change only its name.
  for (const std::string key : {"method", "profile"}) {
    const Entry* own = as_written.find(key);
    const Entry* wanted = config.find(key);
    if (own == nullptr || own->items.empty() || wanted->items.empty() ||
        lowercase(own->items[0]) == lowercase(wanted->items[0]))
      continue;
    throw InputError(
        fmt::format("{0}: this config is for the {1} '{2}', and its settings would override "
                    "those of '{3}'. Start from a config without '{1}'",
                    own->origin, key, own->items[0], wanted->items[0]));
  }
  return config;
}

Config read_config(const CommandOptions& options) {
  if (!options.config.empty()) return read_config(find_config(options.config), options);
  if (options.resume.empty() || options.resume == "auto")
    throw InputError("--config is required, unless --resume names a run");
  const fs::path file = fs::path(options.resume) / "config.yaml";
  if (!fs::exists(file) || fs::is_empty(file)) {
    throw InputError(fmt::format(
        "{0} holds no run to resume: its config.yaml is missing or empty. To start one there, give "
        "--config with --out {0} --resume auto",
        options.resume));
  }
  return read_config(file, options);
}

TrainingFolder open_training_folder(const CommandOptions& options, const RunChoices& choices,
                                    const std::string& app) {
  const std::string name = options.config.empty() && !options.from.empty()
                               ? fs::canonical(options.from).filename().string() + "-continued"
                               : fmt::format("{}-{}-{}-seed{}", options.config.stem().string(),
                                             choices.method, choices.profile, choices.seed);
  return {options.out, fs::path("runs") / name, options.resume, choices.yaml, app};
}

CommandResult already_finished(const TrainingFolder& folder, const Verdict& verdict) {
  if (fs::exists(folder.model())) check_game_of_model(folder.model());
  folder.tidy();
  const std::string note = folder.path().string() + " is finished, so there is nothing to do.";
  if (verdict.reasons.empty()) return {note + "\n"};
  return {Summary{.title = note, .verdict = verdict}.text(), exit_status(verdict)};
}

TrainingLog train_in(const TrainingFolder& folder, const RunChoices& choices, Json& metrics,
                     const std::function<void(Checkpoint&)>& train) {
  const StopSignals signals;
  Checkpoint checkpoint(folder.checkpoint(), choices.yaml, choices.checkpoint_seconds);
  check_game_of_checkpoint(checkpoint, choices.yaml, folder.checkpoint());
  inform("{} {}", fs::exists(folder.checkpoint()) ? "resuming" : "training into",
         folder.path().string());
  try {
    train(checkpoint);
  } catch (const Cancelled&) {
    write_file(folder.path() / "log.csv", to_csv(checkpoint.log));
    throw Interrupted(StopSignals::take(), "interrupted. Continue with " + folder.resume_command());
  } catch (...) {
    write_file(folder.path() / "log.csv", to_csv(checkpoint.log));
    throw;
  }
  metrics["train_seconds"] = checkpoint.seconds();
  checkpoint.save();  // So that a kill during the evaluation loses no training.
  write_file(folder.path() / "log.csv", to_csv(checkpoint.log));
  return checkpoint.log;
}

Json describe_run(const std::string& game, const RunChoices& choices, c10::Device device) {
  return {{"game", game},
          {"method", choices.method},
          {"profile", choices.profile},
          {"seed", choices.seed},
          {"device", c10::DeviceTypeName(device.type(), true)},
          {"threads", use_threads(0)},
          {"train_seconds", nullptr}};
}

void add_training_figures(Json& metrics, const fs::path& run) {
  if (!fs::exists(run / "metrics.json")) return;
  const Json trained = read_json(run / "metrics.json");
  if (trained.value("train_seconds", Json()).is_number())
    metrics["train_seconds"] = trained["train_seconds"];
  for (const char* key : {"validation", "anchors"}) {
    if (trained.value(key, Json()).is_object()) metrics[key] = trained[key];
  }
}

CommandResult conclude(const Summary& summary, Json metrics, const fs::path& folder) {
  metrics["verdict"] = summary.verdict.to_json();
  write_json(folder / "metrics.json", metrics);
  return {fmt::format("{}\nResults are in {}\n", summary.text(), folder.string()),
          exit_status(summary.verdict)};
}

Verdict stored_verdict(const fs::path& folder) {
  const fs::path file = folder / "metrics.json";
  Verdict verdict;
  if (!fs::exists(file)) return verdict;
  try {
    const Json stored = read_json(file).value("verdict", Json::object());
    const std::string name = stored.value("status", "ok");
    if (name == "ok") return verdict;
    const auto status = name == "failed" ? Verdict::Status::failed : Verdict::Status::doubtful;
    auto findings = stored.value("reasons", std::vector<std::string>());
    if (findings.empty()) findings.emplace_back("Its metrics.json gives no reason.");
    auto advice = stored.value("advice", std::vector<std::string>());
    advice.resize(findings.size());
    for (std::size_t i = 0; i < findings.size(); ++i) verdict.add(status, findings[i], advice[i]);
  } catch (const Json::exception&) {
    throw InputError(file.string() + " is damaged: its verdict cannot be read");
  }
  return verdict;
}

}  // namespace emp
