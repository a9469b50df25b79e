#include <ATen/TensorOperators.h>
#include <ATen/ops/where.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "emp/core/device.hpp"
#include "emp/core/errors.hpp"
#include "emp/report/reports.hpp"
#include "emp/run/experiment.hpp"
#include "emp/run/starts_file.hpp"
#include "emp/run/tables.hpp"
#include "eval/statistics.hpp"
#include "run/command_support.hpp"

namespace emp {
namespace {

namespace fs = std::filesystem;

Json describe(const Solutions& solutions) {
  Json metrics{{"starts", solutions.starts.size(0)}, {"statuses", Json::object()}};
  for (const Tensor& status : solutions.statuses.unbind()) {
    const std::string name(name_of(static_cast<SolverStatus>(status.item<int>())));
    metrics["statuses"][name] = metrics["statuses"].value(name, 0) + 1;
  }
  metrics["converged"] = count(solutions.is_solved());
  metrics["collisions"] = count(solutions.least_gaps <= 0);
  metrics["mean_cost"] = average(solutions.costs_to_go.select(1, 0).sum(1), solutions.is_solved());
  metrics["seconds_a_start"] = average(solutions.seconds);
  return metrics;
}

std::string summary_of(const std::string& game, const std::string& solver, const Json& metrics) {
  std::vector<std::string> statuses;
  for (const auto& [name, number] : metrics["statuses"].items())
    statuses.push_back(fmt::format("{} {}", number.dump(), name));
  return fmt::format("{}, {}: of {} starts, {}. {} collide. A start took {:.1f} ms on average.\n",
                     game, solver, metrics["starts"].dump(), fmt::join(statuses, ", "),
                     metrics["collisions"].dump(), 1e3 * metrics["seconds_a_start"].get<double>());
}

/// The grid's fields at the starts, as solutions without trajectories.
Solutions read_off(const Experiment& experiment, const LevelSet& grid, const Tensor& starts,
                   const Tensor& worst, double seconds) {
  const GameInfo& info = experiment.game->info();
  const Solutions solutions = Solutions::unsolved(info, starts, 1);
  solutions.seconds.fill_(seconds / static_cast<double>(starts.size(0)));
  solutions.statuses.fill_(static_cast<int>(SolverStatus::converged));
  if (grid.values.defined())
    solutions.costs_to_go.select(1, 0).copy_(grid.interpolate(info, grid.values, starts).t());
  if (experiment.level_set.constraint == LevelSetSettings::Constraint::gap &&
      info.num_constraints() > 0)
    solutions.least_gaps.copy_(-worst);
  solutions.statuses
      .masked_fill_(solutions.costs_to_go.isinf().flatten(1).any(1),
                    static_cast<int>(SolverStatus::infeasible))
      .masked_fill_(worst.isnan(), static_cast<int>(SolverStatus::outside_grid));
  return solutions;
}

void save_grid(const fs::path& file, const GameInfo& info, const LevelSet& grid) {
  NamedTensors tensors{{"worst_constraints", grid.worst_constraints}};
  if (grid.values.defined()) tensors["values"] = grid.values;
  if (grid.epigraph.defined()) tensors["epigraph"] = grid.epigraph;
  for (int i = 0; i < info.num_states(); ++i) tensors["axes." + info.state_names[i]] = grid.axes[i];
  save_tensors(file, tensors);
}

}  // namespace

Reply solve_game(const CommandOptions& options) {
  use_threads(options.threads);
  if (options.device == "cuda")
    throw InputError("--device cuda: the classical solvers run on the CPU");
  const Config config = read_config(options);
  if (is_zero_sum(config)) {
    if (options.solver != "bvp")
      throw InputError("only --solver bvp takes a zero-sum game with a free final time");
    CommandOptions as_method = options;
    as_method.flags.emplace_back("--solver bvp, that is", "method=bvp");
    as_method.device = "cpu";
    return train_zero_sum(as_method);
  }

  const Experiment experiment = Experiment::from(config);
  const Game& game = *experiment.game;
  const GameInfo& info = game.info();
  const Tensor starts = options.starts.empty() ? test_starts(info, experiment.evaluation.starts)
                                               : read_columns(options.starts, info.state_names);
  if (options.solver == "levelset") check_level_set(info, experiment.level_set);
  const fs::path folder = claim_output_folder(
      options.out,
      fs::path("runs") / fmt::format("{}-{}", options.config.stem().string(), options.solver),
      experiment.yaml);

  Json metrics{{"game", info.name}, {"method", options.solver}, {"threads", use_threads(0)}};
  const auto finish = [&](const Solutions& solutions, const Tensor& worst_constraints) {
    write_solutions(folder / "solutions.csv", solutions, worst_constraints);
    metrics.update(describe(solutions));
    return summary_of(info.name, options.solver, metrics);
  };
  std::string summary;
  if (options.solver == "levelset") {
    const Stopwatch stopwatch;
    const LevelSet grid = solve_level_set(game, experiment.level_set);
    metrics["seconds"] = stopwatch.seconds();
    const Tensor worst = grid.interpolate(info, grid.worst_constraints, starts).amax(0);
    summary = finish(read_off(experiment, grid, starts, worst, stopwatch.seconds()), worst);
    save_grid(folder / "grid.pt", info, grid);
    report_level_set({.title = info.name, .notes = {summary}}, info, grid)
        .write(folder / "report.html");
  } else {
    const Solutions solutions =
        options.solver == "ilq"
            ? solve_starts(info, IlqSolver(game, experiment.ilq, experiment.bvp.settings), starts)
            : solve_starts(info, BvpSolver(game, experiment.bvp.settings), starts);
    summary = finish(solutions, {});
    write_trajectories(folder / "trajectories.csv", info, solutions);
    report_solutions({.title = info.name, .notes = {summary}}, game, solutions)
        .write(folder / "report.html");
  }
  write_json(folder / "metrics.json", metrics);
  return {fmt::format("{}Results are in {}\n", summary, folder.string())};
}

}  // namespace emp
