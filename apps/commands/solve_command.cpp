#include <fmt/format.h>

#include "commands/command_support.hpp"
#include "commands/results.hpp"
#include "commands/tables.hpp"
#include "core/device.hpp"
#include "emp/core/errors.hpp"
#include "io/starts_file.hpp"
#include "report/reports.hpp"
#include "run/experiment.hpp"
#include "run/solvers.hpp"

namespace emp {
namespace {

namespace fs = std::filesystem;

void save_grid(const fs::path& file, const GameInfo& info, const LevelSet& grid) {
  NamedTensors tensors{{"worst_constraints", grid.worst_constraints}};
  if (grid.values.defined()) tensors["values"] = grid.values;
  if (grid.safety_values.defined()) {
    tensors["safety_values"] = grid.safety_values;
    tensors["times"] = to_tensor(grid.times);
  }
  if (grid.epigraph.defined()) tensors["epigraph"] = grid.epigraph;
  for (int i = 0; i < info.num_states(); ++i) tensors["axes." + info.state_names[i]] = grid.axes[i];
  save_tensors(file, tensors);
}

}  // namespace

CommandResult solve_game(const CommandOptions& options) {
  use_threads(options.threads);
  if (options.device == "cuda")
    throw InputError("--device cuda: the classical solvers run on the CPU");
  const Config config = read_config(options);
  if (is_zero_sum(config)) {
    if (!options.solver.empty() && options.solver != "bvp")
      throw InputError("only --solver bvp takes a zero-sum game with a free final time");
    CommandOptions as_method = options;
    as_method.flags.emplace_back("--solver bvp, that is", "method=bvp");
    as_method.device = "cpu";
    return train_zero_sum(as_method);
  }
  const Experiment experiment = Experiment::from(config);
  const Game& game = *experiment.game;
  const GameInfo& info = game.info();
  const Tensor starts = options.starts.empty()
                            ? experiment.evaluation.stream(info, experiment.evaluation.starts)
                            : read_starts(options.starts, info);
  const std::string name = options.solver.empty() ? experiment.truth.name : options.solver;
  const SolverEntry& solver = solver_for(experiment, name);
  const fs::path folder = claim_output_folder(
      options.out, fs::path("runs") / fmt::format("{}-{}", options.config.stem().string(), name),
      experiment.yaml);

  Json metrics{{"game", info.name}, {"method", name}, {"threads", use_threads(0)}};
  if (experiment.evaluation.tuning && options.starts.empty()) metrics["tuning"] = true;
  const Solved solved = solver.solve(experiment, starts);
  metrics.update(solved.metrics);
  const Summary summary = summarise_solutions(metrics);
  write_solutions(folder / "solutions.csv", solved.solutions, solved.more);
  if (solved.grid) {
    save_grid(folder / "grid.pt", info, *solved.grid);
    report_level_set(summary, info, *solved.grid).write(folder / "report.html");
  } else {
    write_trajectories(folder / "trajectories.csv", info, solved.solutions);
    report_solutions(summary, game, solved.solutions).write(folder / "report.html");
  }
  return conclude(summary, std::move(metrics), folder);
}

}  // namespace emp
