#include "bench/benchmarks.hpp"

#include <algorithm>
#include <atomic>
#include <limits>

#include <fmt/format.h>
#include <torch/csrc/autograd/autograd.h>

#include "bench/fma_peak.hpp"
#include "core/device.hpp"
#include "emp/deploy/trained_model.hpp"
#include "learners/emp/learner.hpp"
#include "run/device_check.hpp"
#include "run/experiment.hpp"

namespace emp::bench {
namespace {

using Job = std::function<void()>;

/// Each job's best time in seconds. The jobs take turns, so that all meet the same machine.
std::vector<double> race(at::Device device, const std::vector<Job>& jobs) {
  const int rounds = device.is_cpu() ? 5 : 2;
  constexpr double seconds_per_turn = 0.04;
  std::vector best(jobs.size(), std::numeric_limits<double>::infinity());
  for (int round = 0; round < rounds; ++round) {
    for (std::size_t i = 0; i < jobs.size(); ++i) {
      const Stopwatch stopwatch;
      int calls = 0;
      for (; stopwatch.seconds() < seconds_per_turn; ++calls) jobs[i]();
      synchronise(device);
      best[i] = std::min(best[i], stopwatch.seconds() / calls);
    }
  }
  return best;
}

/// The arithmetic of the matrix products alone: six for each hidden layer, and five for the first.
double operations_per_row(const MlpShape& shape) {
  return 2.0 * shape.width * (5 * shape.inputs + 6 * shape.width * (shape.depth - 1));
}

/// The value, the input gradient, and the parameter gradient of both.
Job operation(const MlpShape& shape, Backend backend, int64_t rows, at::Device device) {
  const auto options = at::TensorOptions(device).dtype(at::kFloat);
  const RandomStream random(Purpose::checks);
  const Mlp network(shape, backend, random, options);
  const Box cube = Box::cube(1 + shape.inputs, -1, 1);
  const Tensor cotangents = sample_box(cube, random, rows).to(options);
  const Tensor inputs = cotangents.slice(1, 1).contiguous();
  return
      [=] { torch::autograd::grad({network.jets(inputs)}, {network.parameters()}, {cotangents}); };
}

std::string operation_table(at::Device device, int threads) {
  std::atomic<double> peak_operations = 0;
  const Job peak = [&] {
    parallel_ranges(threads, 1,
                    [&](int64_t, int64_t) { peak_operations = threads * run_fma_loop(1'000'000); });
  };
  const std::string hardware =
      device.is_cpu() ? fmt::format("{} with {} thread(s)", vector_target_name(), threads)
                      : device_name(device);
  std::string table =
      "Fused operation, forward and backward, on " + hardware +
      "\n  network            rows   us/row  GFLOP/s  of FMA peak  autograd us/row  speed-up\n";
  const MlpShape usual{.inputs = 13};
  const std::vector<std::pair<MlpShape, int64_t>> cases{
      {usual, 1},
      {usual, 128},
      {usual, 1280},
      {usual, 4096},
      {usual, 121'000},
      {{.inputs = 5}, 4096},
      {{.inputs = 13, .width = 32}, 4096},
      {{.inputs = 13, .width = 50}, 4096},
      {{.inputs = 13, .width = 128}, 4096},
      {{.inputs = 13, .width = 256}, 4096},
      {{.inputs = 13, .depth = 1}, 4096},
      {{.inputs = 29, .depth = 6}, 4096},
      {{.inputs = 13, .activation = Activation::relu}, 4096},
      {{.inputs = 13, .activation = Activation::sin}, 4096}};
  for (const auto& [shape, rows] : cases) {
    const std::vector<double> seconds =
        race(device, {operation(shape, Backend::fused, rows, device),
                      operation(shape, Backend::reference, rows, device), peak});
    const auto count = static_cast<double>(rows);
    const double rate = operations_per_row(shape) * count / seconds[0];
    const std::string of_peak =
        device.is_cpu() ? fmt::format("{:.0f}%", 100 * rate * seconds[2] / peak_operations) : "-";
    const std::string name =
        fmt::format("{}-{}x{} {}", shape.inputs, shape.depth, shape.width,
                    activation_names.at(static_cast<std::size_t>(shape.activation)));
    table += fmt::format("  {:<15}{:>8}{:>9.3f}{:>9.0f}{:>13}{:>17.3f}{:>9.1f}x\n", name, rows,
                         1e6 * seconds[0] / count, rate / 1e9, of_peak, 1e6 * seconds[1] / count,
                         seconds[1] / seconds[0]);
  }
  return table;
}

/// `steps` steps of the main stage, with their share of the rollouts.
Job training(const Experiment& experiment, Backend backend, int steps, at::Device device) {
  EmpSettings settings = experiment.learning.emp;
  settings.network.backend = backend;
  settings.training.schedule.steps = steps;
  // The reference is LibTorch as it is usually run.
  settings.training.loop.cuda_graphs = backend == Backend::fused;
  settings.training.validation_starts = 0;
  const auto log = std::make_shared<Checkpoint>();
  const auto learner =
      std::make_shared<EmpLearner>(Setup{experiment.game, *log, 0, device}, settings);
  return [log, learner] { learner->train_pinn(); };
}

std::string step_table(at::Device device) {
  std::string table =
      "Training step, with its share of the rollouts\n"
      "  config      profile  fused ms  reference ms  speed-up\n";
  for (const auto& [name, profile, cpu_steps] : {std::tuple{"case1.yaml", "fast", 100},
                                                 {"case2.yaml", "fast", 100},
                                                 {"case3.yaml", "fast", 100},
                                                 {"case1.yaml", "paper", 10}}) {
    // On a GPU, enough steps to hide the recording of the graphs.
    const int steps = device.is_cpu() ? cpu_steps : 500;
    Config config = Config::read(find_config(name));
    config.set(fmt::format("profile={}", profile));
    const Experiment experiment = Experiment::from(config);
    check_device(experiment.game, experiment.learning.emp.network, device,
                 experiment.learning.emp.training.loop);
    const std::vector<double> seconds =
        race(device, {training(experiment, Backend::fused, steps, device),
                      training(experiment, Backend::reference, steps, device)});
    table +=
        fmt::format("  {:<12}{:<7}{:>10.3f}{:>14.3f}{:>9.1f}x\n", name, profile,
                    1e3 * seconds[0] / steps, 1e3 * seconds[1] / steps, seconds[1] / seconds[0]);
  }
  return table;
}

StoredRun untrained(const Experiment& experiment, Backend backend) {
  NetworkSettings settings = experiment.learning.emp.network;
  settings.backend = backend;
  const EmpNetworks networks =
      EmpNetworks::make(experiment.game, settings, RandomStream(Purpose::weights), at::kFloat);
  return {.game = experiment.game,
          .policy = std::make_shared<EmpPolicy>(experiment.game, networks,
                                                experiment.learning.emp.control)};
}

/// The longest that the look-ahead takes over one control. Untrained networks collide from nearly
/// every start, so this is a full search over the whole horizon.
double worst_lookahead_seconds(const Experiment& experiment, const Policy& policy) {
  const GameInfo& info = experiment.game->info();
  double worst = 0;
  for (const Tensor& start : sample_box(info.starts, RandomStream(Purpose::checks), 20).split(1)) {
    const LookaheadController lookahead(*experiment.game, policy, experiment.evaluation.grid(info),
                                        experiment.evaluation.lookahead);
    const States first{start.new_zeros(1), start};
    const Stopwatch stopwatch;
    lookahead.controls(first);
    worst = std::max(worst, stopwatch.seconds());
  }
  return worst;
}

std::string query_table() {
  std::string table =
      "One state on the CPU: value, gradient, safety value and control\n"
      "  config      fused us  LibTorch eager us  speed-up  worst look-ahead ms  control period "
      "ms\n";
  for (const std::string name : {"case1.yaml", "case2.yaml", "case3.yaml"}) {
    const Experiment experiment = Experiment::from(Config::read(find_config(name)));
    const std::vector<double> state =
        experiment.game->info().starts.sample(RandomStream(Purpose::checks), 0);
    const TrainedModel fused(untrained(experiment, Backend::fused));
    const TrainedModel eager(untrained(experiment, Backend::reference));
    const std::vector<double> seconds =
        race(at::kCPU, {[&] { fused.query(0, 0, state); }, [&] { eager.query(0, 0, state); }});
    table += fmt::format("  {:<12}{:>8.1f}{:>19.1f}{:>9.1f}x{:>21.1f}{:>19.0f}\n", name,
                         1e6 * seconds[0], 1e6 * seconds[1], seconds[1] / seconds[0],
                         1e3 * worst_lookahead_seconds(experiment, fused.policy()),
                         1e3 * experiment.evaluation.control_period);
  }
  return table;
}

std::string batch_query_table() {
  std::string table =
      "The same for a batch of Case 3's states\n"
      "    states  fused us/state  LibTorch eager us/state  speed-up\n";
  const Experiment experiment = Experiment::from(Config::read(find_config("case3.yaml")));
  const TrainedModel fused(untrained(experiment, Backend::fused));
  const TrainedModel eager(untrained(experiment, Backend::reference));
  for (const int count : {1, 100, 10'000, 121'000}) {
    const Tensor states =
        sample_box(experiment.game->info().starts, RandomStream(Purpose::checks), count);
    const States at{states.new_zeros(count), states};
    const std::vector<double> seconds =
        race(at::kCPU, {[&] { fused.query(0, at); }, [&] { eager.query(0, at); }});
    table += fmt::format("{:>10}{:>16.2f}{:>25.2f}{:>9.1f}x\n", count, 1e6 * seconds[0] / count,
                         1e6 * seconds[1] / count, seconds[1] / seconds[0]);
  }
  return table;
}

}  // namespace

CommandResult run_benchmarks(const CommandOptions& options) {
  const Hooks none;
  const ScopedHooks without_progress_lines(none);
  const int threads = use_threads(options.threads);
  const at::Device device = choose_device(options.device);
  return {operation_table(device, threads) + "\n" + step_table(device) + "\n" + query_table() +
          "\n" + batch_query_table()};
}

}  // namespace emp::bench
