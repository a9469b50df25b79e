#include <fmt/format.h>
#include <fmt/ranges.h>

#include "commands/command_support.hpp"
#include "commands/tables.hpp"
#include "commands/zero_sum/results.hpp"
#include "commands/zero_sum/summary.hpp"
#include "core/device.hpp"
#include "core/progress.hpp"
#include "emp/core/errors.hpp"
#include "emp/games/batched.hpp"
#include "eval/zero_sum/verdict.hpp"
#include "io/starts_file.hpp"
#include "report/reports.hpp"
#include "run/device_choice.hpp"
#include "run/model_file.hpp"
#include "run/zero_sum/experiment.hpp"

namespace emp {
namespace zero_sum {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view paths_prefix = "paths.";

/// The starts of a run, with the game's reason against each that it refuses.
class Starts {
 public:
  /// Throws InputError if it refuses all.
  Starts(const Game& game, const Tensor& own_states) : info_(game.info()), states_(own_states) {
    std::vector<std::vector<double>> accepted;
    for (int64_t i = 0; i < own_states.size(0); ++i) {
      faults.push_back(game.start_fault(row(i)));
      if (faults.back().empty()) accepted.emplace_back(row(i).begin(), row(i).end());
    }
    const auto first = std::ranges::find_if_not(faults, &std::string::empty);
    if (first != faults.end()) {
      const std::string why = fmt::format(
          "the start ({}) = ({}) is outside the feasible region: {}",
          fmt::join(info_.state_names, ", "), fmt::join(row(first - faults.begin()), ", "), *first);
      if (accepted.empty()) throw InputError(why);
      warn("{} starts are refused, and solutions.csv says why. For one, {}",
           faults.size() - accepted.size(), why);
    }
    feasible = embed(info_, stack_points(accepted));
  }

  /// One path for each start, from one for each feasible start.
  std::vector<Path> spread(const std::vector<Path>& paths) const {
    std::vector<Path> all(faults.size());
    for (std::size_t i = 0, next = 0; i < all.size() && next < paths.size(); ++i) {
      if (faults[i].empty()) all[i] = paths[next++];
    }
    return all;
  }

  /// Keeps a file's starts with the run, for `--resume`. Throws InputError if it had others.
  void record(const fs::path& file) const {
    const std::string csv = to_csv(info_.state_names, states_.size(0), [&](int64_t i) {
      std::vector<std::string> cells;
      for (const double number : row(i)) cells.push_back(fmt::to_string(number));
      return cells;
    });
    if (fs::exists(file) ? read_file(file, 256) != csv
                         : fs::exists(file.parent_path() / "checkpoint.pt"))
      throw InputError(file.parent_path().string() + " was begun with other starts");
    write_file(file, csv);
  }

  std::vector<std::string> faults;
  Tensor feasible;

 private:
  std::span<const double> row(int64_t i) const {
    return {rows_of<const double>(states_)[i], info_.state_names.size()};
  }

  const GameInfo& info_;
  Tensor states_;
};

/// Scores the paths, and writes the folder's result files.
CommandResult score_paths(const Experiment& experiment, const Starts& starts,
                          const Learned& learned, const TrainingLog& log, Json metrics,
                          const fs::path& folder) {
  const Game& game = *experiment.game;
  const bool is_scored = experiment.evaluation.ground_truth && !experiment.learning.is_ground_truth;
  const std::vector<Path> paths = starts.spread(learned.paths);
  const std::vector<Path> truths = starts.spread(
      is_scored ? solve_bvps(game, experiment.bvp, starts.feasible) : std::vector<Path>());
  std::vector<Json> scores;
  std::vector<Track> tracks(paths.size());
  for (std::size_t i = 0; i < paths.size(); ++i) {
    scores.push_back(score_path(game, paths[i], truths[i]));
    scores.back()["reason"] = starts.faults[i];
    if (scores.back().contains("payoff")) tracks[i] = track_of(game.info(), paths[i]);
  }
  metrics["has_ground_truth"] = is_scored;
  metrics.update(summarise(game.info(), scores));
  if (learned.feedback && is_scored)
    metrics["feedback"] =
        score_feedback(game, learned.feedback, experiment.evaluation, experiment.bvp);

  const Summary summary = summary_of(metrics);
  write_solutions(folder / "solutions.csv", game.info(), scores);
  write_trajectories(folder / "trajectories.csv", game.info(), std::ssize(tracks),
                     [&](int64_t i) { return tracks[i].empty() ? Tensor() : tracks[i].table(); });
  Page page = report_paths(summary, log, game.info(), tracks, truths);
  if (!tracks.front().empty()) add_diagnostics(page, game, paths.front());
  page.write(folder / "report.html");
  return conclude(summary, std::move(metrics), folder);
}

/// A run from before verdicts failed if any of its fits did.
Verdict verdict_of_finished(const fs::path& folder) {
  const Json metrics = read_json(folder / "metrics.json");
  Verdict verdict = stored_verdict(folder);
  if (const int64_t failed = failed_fits(metrics.value("statuses", Json::object()));
      failed > 0 && !metrics.contains("verdict")) {
    verdict.add(Verdict::Status::failed,
                fmt::format("No equilibrium was found from {} of {} starts.", failed,
                            figure(metrics.value("starts", Json()), 9)),
                "Train it again into another --out.");
  }
  return verdict;
}

}  // namespace
}  // namespace zero_sum

CommandResult train_zero_sum(const CommandOptions& options) {
  using namespace zero_sum;
  use_threads(options.threads);
  const auto experiment = zero_sum::Experiment::from(read_config(options));
  const zero_sum::Game& game = *experiment.game;
  if (experiment.sample > 0 && !options.starts.empty())
    throw InputError("give --starts or --sample, and not both");
  const fs::path kept = fs::path(options.resume) / "starts.csv";
  const fs::path file =
      options.starts.empty() && !options.resume.empty() && fs::exists(kept) ? kept : options.starts;
  const Starts starts(game, file.empty() ? experiment.starts()
                                         : read_starts(file, game.info(), zero_sum::max_starts));
  const at::Device device = training_device(options.device, experiment);

  const TrainingFolder folder = open_training_folder(options, experiment, "saldg_train");
  starts.record(folder.path() / "starts.csv");
  if (folder.is_finished()) return already_finished(folder, verdict_of_finished(folder.path()));

  Json metrics = describe_run(game.info().name, experiment, device);
  Learned learned;
  const TrainingLog log = train_in(folder, experiment, metrics, [&](Checkpoint& checkpoint) {
    learned = experiment.learning.learn({game, starts.feasible, starts.feasible.size(0) > 1,
                                         static_cast<uint64_t>(experiment.seed), device},
                                        checkpoint);
  });
  ModelTensors model{.weights = learned.weights};
  for (const auto& [name, tensor] : to_tensors(starts.spread(learned.paths)))
    model.weights[std::string(paths_prefix) + name] = tensor;
  save_model(folder.model(), game.info(), model);
  CommandResult outcome =
      score_paths(experiment, starts, learned, log, std::move(metrics), folder.path());
  folder.tidy();
  return outcome;
}

CommandResult evaluate_zero_sum(const CommandOptions& options, const Config& config) {
  using namespace zero_sum;
  if (!options.starts.empty() || options.opponent != CommandOptions().opponent)
    throw InputError(
        "a zero-sum run is scored on its own starts, and its feedback policy against fixed "
        "opponents. So it takes no --starts or --opponent");
  const auto experiment = zero_sum::Experiment::from(config);
  const zero_sum::Game& game = *experiment.game;
  const NamedTensors weights = load_weights(options.run / "model.pt", game.info());
  const Starts starts(game,
                      read_starts(options.run / "starts.csv", game.info(), zero_sum::max_starts));
  NamedTensors stored_paths;
  for (const auto& [name, tensor] : weights) {
    if (name.starts_with(paths_prefix)) stored_paths[name.substr(paths_prefix.size())] = tensor;
  }
  const std::vector<Path> paths =
      stored_paths.contains("figures") ? to_paths(stored_paths) : std::vector<Path>();
  if (paths.size() != starts.faults.size())
    throw InputError(options.run.string() +
                     ": starts.csv and model.pt differ in their number of starts");

  const Task task{game, starts.feasible, starts.feasible.size(0) > 1};
  Learned learned{.feedback = experiment.learning.feedback(task, weights)};
  for (std::size_t i = 0; i < paths.size(); ++i) {
    if (starts.faults[i].empty()) learned.paths.push_back(paths[i]);
  }
  Json metrics = describe_run(game.info().name, experiment, at::kCPU);
  add_training_figures(metrics, options.run);
  return score_paths(experiment, starts, learned, {}, std::move(metrics),
                     claim_output_folder(options.out, options.run / "eval", experiment.yaml));
}

}  // namespace emp
