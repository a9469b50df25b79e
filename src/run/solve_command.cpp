#include <ATen/TensorOperators.h>
#include <ATen/ops/where.h>
#include <fmt/format.h>

#include "emp/core/device.hpp"
#include "emp/core/errors.hpp"
#include "emp/eval/judgement.hpp"
#include "emp/report/reports.hpp"
#include "emp/run/experiment.hpp"
#include "emp/run/results.hpp"
#include "emp/run/starts_file.hpp"
#include "emp/run/tables.hpp"
#include "emp/solvers/grid_polisher.hpp"
#include "eval/statistics.hpp"
#include "run/command_support.hpp"

namespace emp {
namespace {

namespace fs = std::filesystem;

Tensor has_status(const Solutions& solutions, SolverStatus status) {
  return solutions.statuses.eq(static_cast<int>(status));
}

Json describe(const Solutions& solutions) {
  Json metrics{{"starts", solutions.starts.size(0)}, {"statuses", Json::object()}};
  for (const Tensor& status : solutions.statuses.unbind()) {
    const std::string name(name_of(static_cast<SolverStatus>(status.item<int>())));
    metrics["statuses"][name] = metrics["statuses"].value(name, 0) + 1;
  }
  const Tensor has_values =
      solutions.is_solved() | has_status(solutions, SolverStatus::coarse_grid);
  metrics["converged"] = count(solutions.is_solved());
  metrics["unsolved"] = count(~has_values & ~has_status(solutions, SolverStatus::infeasible));
  metrics["collisions"] = count(solutions.least_gaps <= 0);
  metrics["mean_cost"] = average(solutions.costs_to_go.select(1, 0).sum(1), has_values);
  metrics["seconds_a_start"] = average(solutions.seconds);
  return metrics;
}

CommandResult solve_each_start(const Game& game, const StartSolver& solver, const Tensor& starts,
                               Json metrics, const fs::path& folder) {
  const Solutions solutions = solve_starts(game.info(), solver, starts);
  const Tensor states = solutions.states.index_select(0, solutions.is_solved().nonzero().flatten());
  metrics.update(describe(solutions));
  metrics["states"] = states.size(0) * states.size(1);
  metrics["states_outside_domain"] = count(is_outside_domain(game.info(), states));

  const Summary summary = summarise_solutions(metrics);
  write_solutions(folder / "solutions.csv", solutions, {});
  write_trajectories(folder / "trajectories.csv", game.info(), solutions);
  report_solutions(summary, game, solutions).write(folder / "report.html");
  return conclude(summary, std::move(metrics), folder);
}

void save_grid(const fs::path& file, const GameInfo& info, const LevelSet& grid) {
  NamedTensors tensors{{"worst_constraints", grid.worst_constraints}};
  if (grid.values.defined()) tensors["values"] = grid.values;
  if (grid.epigraph.defined()) tensors["epigraph"] = grid.epigraph;
  for (int i = 0; i < info.num_states(); ++i) tensors["axes." + info.state_names[i]] = grid.axes[i];
  save_tensors(file, tensors);
}

/// Puts the polished values and gaps into `solutions` where there are any, and returns those
/// values: [P, N], with NaN elsewhere.
Tensor polish(const Experiment& experiment, const LevelSet& grid, const Solutions& solutions) {
  const Game& game = *experiment.game;
  const IlqSolver local(game, experiment.ilq, experiment.bvp.settings);
  const Solutions polished =
      solve_starts(game.info(), GridPolisher(game, grid, local), solutions.starts);
  const Tensor values = polished.costs_to_go.slice(1, 0, 1);
  solutions.costs_to_go.copy_(at::where(values.isnan(), solutions.costs_to_go, values));
  solutions.least_gaps.copy_(
      at::where(polished.is_solved(), polished.least_gaps, solutions.least_gaps));
  return values.select(1, 0).t();
}

/// The grid's fields at the starts are solutions without trajectories.
CommandResult solve_on_grid(const Experiment& experiment, const Tensor& starts, Json metrics,
                            const fs::path& folder) {
  const GameInfo& info = experiment.game->info();
  const Stopwatch stopwatch;
  const LevelSet grid = solve_level_set(*experiment.game, experiment.level_set);
  const Tensor worst = grid.interpolate(info, grid.worst_constraints, starts).amax(0);
  const Solutions solutions = Solutions::unsolved(info, starts, 1);
  const auto mark = [&](const Tensor& rows, SolverStatus status) {
    solutions.statuses.masked_fill_(rows, static_cast<int>(status));
  };
  mark(~worst.isnan(), SolverStatus::converged);
  mark(worst.isnan(), SolverStatus::outside_grid);
  if (experiment.level_set.constraint == LevelSetSettings::Constraint::gap &&
      info.num_constraints() > 0)
    solutions.least_gaps.copy_(-worst);

  int64_t inaccurate = 0;
  Columns more{{"worst_constraint", worst}};
  if (grid.values.defined()) {
    const Tensor values = grid.values_at(info, starts);
    solutions.costs_to_go.select(1, 0).copy_(values.t());
    Tensor errors;
    if (grid.epigraph.defined()) {
      errors = estimate_errors(*experiment.game, experiment.level_set, grid, starts).sum(0);
    } else {
      errors = (values - polish(experiment, grid, solutions)).abs().sum(0);
    }
    const Tensor sizes = solutions.costs_to_go.select(1, 0).abs().sum(1).clamp_min(info.units.cost);
    const Tensor is_inaccurate = errors / sizes > grid_error_limits.doubtful;
    const Tensor is_finite = values.isfinite().all(0);
    mark(is_finite & (grid.epigraph.defined() ? is_inaccurate : errors.isnan()),
         SolverStatus::coarse_grid);
    mark(values.isinf().any(0), SolverStatus::infeasible);
    more.insert(more.end(), {{"grid_value", values.sum(0)}, {"grid_error", errors}});
    metrics["median_grid_error"] = (errors / sizes).nanmedian().item<double>();
    inaccurate = count(is_finite & (is_inaccurate | errors.isnan()));
  }
  metrics["seconds"] = stopwatch.seconds();
  solutions.seconds.fill_(stopwatch.seconds() / static_cast<double>(starts.size(0)));
  metrics.update(describe(solutions));
  metrics["inaccurate"] = inaccurate;

  const Summary summary = summarise_solutions(metrics);
  write_solutions(folder / "solutions.csv", solutions, more);
  save_grid(folder / "grid.pt", info, grid);
  report_level_set(summary, info, grid).write(folder / "report.html");
  return conclude(summary, std::move(metrics), folder);
}

}  // namespace

CommandResult solve_game(const CommandOptions& options) {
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
  const Tensor starts = options.starts.empty()
                            ? experiment.evaluation.stream(info, experiment.evaluation.starts)
                            : read_starts(options.starts, info);
  if (options.solver == "levelset") check_level_set(info, experiment.level_set);
  const fs::path folder = claim_output_folder(
      options.out,
      fs::path("runs") / fmt::format("{}-{}", options.config.stem().string(), options.solver),
      experiment.yaml);

  Json metrics{{"game", info.name}, {"method", options.solver}, {"threads", use_threads(0)}};
  if (experiment.evaluation.tuning && options.starts.empty()) metrics["tuning"] = true;
  if (options.solver == "levelset") return solve_on_grid(experiment, starts, metrics, folder);
  if (options.solver == "ilq")
    return solve_each_start(game, IlqSolver(game, experiment.ilq, experiment.bvp.settings), starts,
                            metrics, folder);
  return solve_each_start(game, BvpSolver(game, experiment.bvp.settings), starts, metrics, folder);
}

}  // namespace emp
