#include "emp/run/commands.hpp"

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include "emp/core/device.hpp"
#include "emp/core/errors.hpp"
#include "emp/core/files.hpp"
#include "emp/core/text.hpp"
#include "emp/deploy/export.hpp"
#include "emp/eval/certificate.hpp"
#include "emp/learners/emp/learner.hpp"
#include "emp/run/device_check.hpp"
#include "emp/run/experiment.hpp"
#include "emp/run/model_file.hpp"
#include "emp/run/output_folder.hpp"
#include "emp/run/results.hpp"
#include "emp/run/starts_file.hpp"
#include "run/opponent_option.hpp"

namespace emp {
namespace {

namespace fs = std::filesystem;

Experiment read_experiment(const fs::path& file, const CommandOptions& options) {
  const Config as_written = Config::read(file);
  Config config = as_written;
  for (const std::string& setting : options.settings) config.set(setting);
  for (const auto& [flag, assignment] : options.flags) config.set(assignment, flag);
  Experiment experiment = Experiment::from(config);
  // A resolved config spells out every setting, so another profile would change only its name.
  if (const Entry* own = as_written.find("profile");
      own != nullptr && !own->items.empty() && lowercase(own->items[0]) != experiment.profile) {
    throw InputError(
        fmt::format("{}: this config is for the profile '{}', and its settings would override "
                    "those of '{}'. Start from a config without 'profile'",
                    own->origin, own->items[0], experiment.profile));
  }
  return experiment;
}

Tensor read_own_starts(const Experiment& experiment, const CommandOptions& options) {
  return options.starts.empty() ? Tensor()
                                : read_columns(options.starts, experiment.game->info().state_names);
}

Json describe_run(const Experiment& experiment, at::Device device, int threads) {
  return {{"game", experiment.game->info().name},
          {"method", experiment.method},
          {"profile", experiment.profile},
          {"seed", experiment.seed},
          {"device", c10::DeviceTypeName(device.type(), true)},
          {"threads", threads},
          {"train_seconds", nullptr},
          {"opponent", "self"}};
}

/// Evaluates the networks, adds the figures to `metrics`, and writes the folder's result files.
std::string score(const Experiment& experiment, const EmpNetworks& networks,
                  const Tensor& own_starts, const Conditions& conditions, Json metrics,
                  const fs::path& folder) {
  const Game& game = *experiment.game;
  const EmpPolicy policy(experiment.game, networks, experiment.emp.control);
  const Arena arena{game, policy, experiment.evaluation, static_cast<uint64_t>(experiment.seed)};
  const Evaluation evaluation = evaluate(
      arena, make_test_set(game, experiment.evaluation, experiment.bvp, own_starts), conditions);
  metrics["noise"] = conditions.noise;
  metrics.update(evaluation.metrics);
  if (experiment.evaluation.certify > 0) {
    metrics["certificate"] = certify(
        arena,
        make_test_set(game, experiment.evaluation, experiment.bvp, certification_starts(arena))
            .truth);
  }
  write_file(folder / "trajectories.csv", trajectories_csv(game.info(), evaluation.played));
  write_file(folder / "metrics.json",
             metrics.dump(2, ' ', false, Json::error_handler_t::replace) + "\n");
  return fmt::format("{}\nResults are in {}\n", results_table(metrics), folder.string());
}

/// Trains, writes the model and the log, and adds the training's figures to `metrics`.
EmpNetworks train(const Experiment& experiment, at::Device device, const fs::path& folder,
                  Json& metrics) {
  const Stopwatch stopwatch;
  TrainingLog log;
  EmpLearner learner(experiment.game, experiment.emp, experiment.seed, device, log);
  try {
    learner.train();
  } catch (...) {
    write_file(folder / "log.csv", to_csv(log));
    throw;
  }
  metrics["train_seconds"] = stopwatch.seconds();
  save_model(folder / "model.pt", experiment.game->info(), learner.networks());
  write_file(folder / "log.csv", to_csv(log));
  if (const auto& refinement = learner.refinement()) {
    metrics["refinement"] = {{"cycles", refinement->cycles},
                             {"accepted_cycles", refinement->accepted_cycles},
                             {"bellman_residual_before", refinement->residual_before},
                             {"bellman_residual_after", refinement->residual_after}};
  }
  return learner.networks();
}

}  // namespace

std::string train_run(const CommandOptions& options) {
  const int threads = use_threads(options.threads);
  const Experiment experiment = read_experiment(find_config(options.config), options);
  const at::Device device = choose_device(options.device);
  check_device(experiment.game, experiment.emp.network, device);
  const std::string name = fmt::format("{}-{}-{}-seed{}", options.config.stem().string(),
                                       experiment.method, experiment.profile, experiment.seed);
  const fs::path folder =
      claim_output_folder(options.out, fs::path("runs") / name, experiment.yaml);
  spdlog::info("training into {}", folder.string());

  Json metrics = describe_run(experiment, device, threads);
  const EmpNetworks networks = train(experiment, device, folder, metrics);
  return score(experiment, networks, {}, {.noise = experiment.evaluation.noise}, std::move(metrics),
               folder);
}

std::string evaluate_run(const CommandOptions& options) {
  const int threads = use_threads(options.threads);
  const Experiment experiment = read_experiment(options.run / "config.yaml", options);
  const Tensor own_starts = read_own_starts(experiment, options);
  const at::Device device = choose_device(options.device);
  const StoredRun run = StoredRun::load(options.run, experiment, device);
  const Conditions conditions = read_conditions(
      options.opponent, experiment,
      own_starts.defined() ? own_starts.size(0) : experiment.evaluation.starts, device);

  Json metrics = describe_run(experiment, device, threads);
  const Json trained =
      fs::exists(options.run / "metrics.json")
          ? Json::parse(read_file(options.run / "metrics.json", 16), nullptr, false)
          : Json();
  if (trained.contains("train_seconds") && trained["train_seconds"].is_number())
    metrics["train_seconds"] = trained["train_seconds"];
  metrics["opponent"] = options.opponent;
  if (!run.changes.empty()) metrics["changed_since_training"] = run.changes;
  const fs::path folder = claim_output_folder(options.out, options.run / "eval", experiment.yaml);
  return score(experiment, run.networks, own_starts, conditions, std::move(metrics), folder);
}

std::string export_run(const CommandOptions& options) {
  const fs::path file = options.out.empty() ? options.run / "controller.hpp" : options.out;
  if (fs::exists(file))
    throw InputError(file.string() +
                     " already exists, and is never overwritten. Choose another --out");
  const std::string header = export_header(StoredRun::load(options.run), options.name);
  if (file.has_parent_path()) fs::create_directories(file.parent_path());
  write_file(file, header);
  return fmt::format("Wrote {}. It holds the network controller, without the look-ahead.\n",
                     file.string());
}

std::string solve_game(const CommandOptions& options) {
  use_threads(options.threads);
  if (options.device == "cuda") throw InputError("--device cuda: the BVP solver runs on the CPU");
  const Experiment experiment = read_experiment(find_config(options.config), options);
  const Game& game = *experiment.game;
  const Tensor own_starts = read_own_starts(experiment, options);
  const fs::path folder = claim_output_folder(
      options.out, fs::path("runs") / (options.config.stem().string() + "-bvp"), experiment.yaml);

  const GroundTruth truth = solve_starts(
      game, experiment.bvp.settings,
      own_starts.defined() ? own_starts : test_starts(game.info(), experiment.evaluation.starts));
  write_file(folder / "solutions.csv", solutions_csv(truth));
  write_file(folder / "trajectories.csv", trajectories_csv(game.info(), truth));
  return fmt::format(
      "{}: {} of {} starts converged, and {} are collision-free. A start took {:.1f} ms on "
      "average.\nResults are in {}\n",
      game.info().name, truth.is_solved().sum().item<int64_t>(), truth.starts.size(0),
      truth.is_safe().sum().item<int64_t>(), 1e3 * truth.seconds.mean().item<double>(),
      folder.string());
}

}  // namespace emp
