#include "run/solvers.hpp"

#include <ATen/TensorOperators.h>
#include <ATen/ops/where.h>
#include <fmt/ranges.h>

#include "emp/core/errors.hpp"
#include "eval/judgement.hpp"
#include "eval/nash.hpp"
#include "eval/statistics.hpp"
#include "solvers/grid_polisher.hpp"

namespace emp {
namespace {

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

Solved solve_each_start(const GameInfo& info, const StartSolver& solver, const Tensor& starts) {
  const Solutions solutions = solve_starts(info, solver, starts);
  const Tensor states = solutions.states.index_select(0, solutions.is_solved().nonzero().flatten());
  Json metrics = describe(solutions);
  metrics["states"] = states.size(0) * states.size(1);
  metrics["states_outside_domain"] = count(is_outside_domain(info, states));
  return {solutions, metrics};
}

Solved solve_by_collocation(const Experiment& experiment, const Tensor& starts) {
  const Game& game = *experiment.game;
  Solved solved = solve_each_start(game.info(), BvpSolver(game, experiment.bvp), starts);
  solved.metrics["best_response"] = brief_nash_check(game, experiment.evaluation, solved.solutions);
  return solved;
}

Solved solve_by_iterative_lq(const Experiment& experiment, const Tensor& starts) {
  return solve_each_start(experiment.game->info(),
                          IlqSolver(*experiment.game, experiment.ilq, experiment.bvp), starts);
}

/// Puts the polished values and gaps into `solutions` where there are any, and returns those
/// values: [P, N], with NaN elsewhere.
Tensor polish(const Experiment& experiment, const LevelSet& grid, const Solutions& solutions) {
  const Game& game = *experiment.game;
  const IlqSolver local(game, experiment.ilq, experiment.bvp);
  const Solutions polished =
      solve_starts(game.info(), GridPolisher(game, grid, local), solutions.starts);
  const Tensor values = polished.costs_to_go.slice(1, 0, 1);
  solutions.costs_to_go.copy_(at::where(values.isnan(), solutions.costs_to_go, values));
  solutions.least_gaps.copy_(
      at::where(polished.is_solved(), polished.least_gaps, solutions.least_gaps));
  return values.select(1, 0).t();
}

Solved solve_on_grid(const Experiment& experiment, const Tensor& starts) {
  Json metrics;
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
  if (grid.safety_values.defined()) more.emplace_back("safety_value", -worst);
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
  metrics["is_worst_case"] = grid.safety_values.defined();

  return {solutions, metrics, more, grid};
}

void check_grid(const Experiment& experiment) {
  check_level_set(experiment.game->info(), experiment.level_set);
}

[[maybe_unused]] const std::array has_solvers{
    Solvers::add("bvp", {solve_by_collocation}), Solvers::add("ilq", {solve_by_iterative_lq}),
    Solvers::add("levelset", {solve_on_grid, check_grid, /*needs_costs=*/false})};

}  // namespace

const SolverEntry& solver_for(const Experiment& experiment, const std::string& name) {
  if (!Solvers::has(name))
    throw InputError(fmt::format("the solver cannot be '{}'. The choices are: {}", name,
                                 fmt::join(Solvers::names(), ", ")));
  const SolverEntry& entry = Solvers::at(name);
  if (!experiment.game->info().has_costs && entry.needs_costs)
    throw InputError(fmt::format("{} needs a game with costs. Use the solver levelset", name));
  if (entry.check != nullptr) entry.check(experiment);
  return entry;
}

}  // namespace emp
