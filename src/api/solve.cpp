#include "emp/solve.hpp"

#include "api/starts.hpp"
#include "eval/judgement.hpp"
#include "run/solvers.hpp"

namespace emp {

SolveResult solve(const Config& config, const SolveOptions& options) {
  const ScopedHooks hooks(options.hooks);
  const Experiment experiment = Experiment::from(config);
  const GameInfo& info = experiment.game->info();
  const Tensor starts = options.starts.defined()
                            ? checked_starts(info, options.starts)
                            : experiment.evaluation.stream(info, experiment.evaluation.starts);
  const Solved solved =
      solver_for(experiment, options.solver.empty() ? experiment.truth.name : options.solver)
          .solve(experiment, starts);
  return {solved.solutions, judge_solutions(solved.metrics)};
}

}  // namespace emp
