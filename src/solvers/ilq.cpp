#include "solvers/ilq.hpp"

#include "solvers/search.hpp"

namespace emp {

void IlqSettings::parameters(const Binder& bind, const GameInfo& info) {
  bind("step", step, {info.horizon / 1e5}, "The time step. The EMP paper has 0.001.");
  bind("max_iterations", max_iterations, {1, 1e6}, "The most iterations from one guess.");
  bind("tolerance", tolerance, positive,
       "The step under which it has converged, as a share of each control's range.");
  bind("trust_region", trust_region, positive,
       "How far a state may move in one iteration, as a share of the domain.");
  bind("clips_hessians", clips_hessians,
       "Whether the costs' negative curvature is dropped. That changes the gains, and so the "
       "equilibrium a little.");
  bind("guesses", guesses, {"idle", "descended"},
       "Whether it begins with idle controls, as its authors do, or with what the BVP solver's "
       "search finds.");
}

IlqSolver::IlqSolver(const Game& game, const IlqSettings& settings, const BvpSettings& bvp)
    : game_(game), settings_(settings), bvp_(bvp) {}

int IlqSolver::sample_periods() const {
  return count_pieces(game_.info().horizon, bvp_.sample_period);
}

Equilibrium IlqSolver::solve_near(const Play& rough) const {
  const double horizon = game_.info().horizon;
  SolverStatus status{};
  // The iterates can cycle where the wall is only a step or two thick.
  for (const double step : {settings_.step, settings_.step / 4}) {
    const int stride = count_pieces(horizon / sample_periods(), step);
    Play play = resampled(rough, sample_periods() * stride);
    status = descend(play, {.goal = {.equilibrium = EquilibriumKind::feedback,
                                     .clips_hessians = settings_.clips_hessians},
                            .iterations = settings_.max_iterations,
                            .control_tolerance = settings_.tolerance,
                            .trust_region = settings_.trust_region});
    if (status == SolverStatus::diverged) break;
    if (status != SolverStatus::converged) continue;
    const int finer = count_pieces(horizon / play.periods(), bvp_.check_step);
    return resampled(play, play.periods() * finer).sampled(stride * finer);
  }
  return {.status = status};
}

Equilibrium IlqSolver::polish(const Eigen::VectorXd& start, const RowMatrix& controls,
                              int substeps) const {
  return solve_near({game_, start, controls, substeps});
}

Equilibrium IlqSolver::solve_from_guess(const Eigen::VectorXd& start,
                                        const std::vector<double>& guess) const {
  return solve_near(settle_guess(game_, bvp_, start, guess));
}

Equilibrium IlqSolver::solve(const Eigen::VectorXd& start) const {
  std::vector<Play> seeds;
  if (settings_.guesses == IlqSettings::Guesses::descended)
    seeds = search_equilibria(game_, bvp_, start);
  seeds.push_back(idle_play(game_, start, bvp_.seed_steps, 1));
  const bool can_be_safe = seeds.front().least_gap() > 0;
  Equilibrium best;
  for (const Play& seed : seeds) {
    Equilibrium result = solve_near(seed);
    // On top of the wall the penalty is flat, so a collision is stationary too.
    if (can_be_safe && result.least_gap <= 0 && result.has_converged())
      result = {.status = SolverStatus::unverified};
    best.keep_better(std::move(result));
    if (best.has_converged()) break;
  }
  return best;
}

}  // namespace emp
