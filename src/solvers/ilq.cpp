#include "emp/solvers/ilq.hpp"

#include <optional>

#include "solvers/lq_game.hpp"
#include "solvers/seeds.hpp"

namespace emp {
namespace {

constexpr double least_share = 1e-4;

Eigen::RowVectorXd as_row(const std::vector<double>& numbers) {
  return Eigen::RowVectorXd::Map(numbers.data(), std::ssize(numbers));
}

/// The controls that the strategies play with a share of α, unless a state leaves the trust region.
std::optional<RowMatrix> play_strategies(const Game& game, const OpenLoopPlay& play,
                                         RowMatrix controls, const AffineStrategies& strategies,
                                         double share, double trust_region) {
  const GameInfo& info = game.info();
  const Eigen::RowVectorXd lower = as_row(info.controls.lower);
  const Eigen::RowVectorXd upper = as_row(info.controls.upper);
  const Eigen::RowVectorXd reach =
      trust_region * (as_row(info.domain.upper) - as_row(info.domain.lower));
  const ControlPeriod control_period{info.horizon / play.periods()};
  Eigen::RowVectorXd state = play.states().row(0);
  Eigen::RowVectorXd shift = 0 * state;
  for (int k = 0; k < play.periods(); ++k) {
    controls.row(k) -= shift * strategies.gains[k].transpose() + share * strategies.offsets.row(k);
    controls.row(k) = controls.row(k).cwiseMax(lower).cwiseMin(upper);
    const double time = k * control_period.duration;
    game.run(
        {},
        Advance<double>{
            {{&time}, {state.data()}}, {controls.row(k).data()}, control_period, {state.data()}});
    shift = state - play.states().row(k + 1);
    if (!(shift.array().abs() <= reach.array()).all()) return std::nullopt;
  }
  return controls;
}

/// Clear of the penalty's wall the expansion knows nothing of it, and on top of it nothing of the
/// way back. So a step may only climb a little of it.
bool runs_into_wall(const Game& game, const OpenLoopPlay& from, const OpenLoopPlay& to) {
  const auto penalty = [](const OpenLoopPlay& play) {
    return (play.costs_to_go() - play.costs_to_go(0)).row(0).sum();
  };
  return penalty(to) > 2 * penalty(from) + game.info().units.cost;
}

}  // namespace

void IlqSettings::parameters(const Binder& bind, const GameInfo& info) {
  bind("step", step, {info.horizon / 1e5});
  bind("max_iterations", max_iterations, {1, 1e6});
  bind("tolerance", tolerance, positive);
  bind("trust_region", trust_region, positive);
  bind("clips_hessians", clips_hessians);
  bind("guesses", guesses, {"idle", "descended"});
}

IlqSolver::IlqSolver(const Game& game, const IlqSettings& settings, const BvpSettings& bvp)
    : game_(game), settings_(settings), bvp_(bvp) {}

int IlqSolver::sample_periods() const {
  return count_pieces(game_.info().horizon, bvp_.sample_period);
}

Equilibrium IlqSolver::solve_from(const Eigen::VectorXd& start, const RowMatrix& guess,
                                  double step) const {
  const GameInfo& info = game_.info();
  const int stride = count_pieces(info.horizon / sample_periods(), step);
  const int periods = sample_periods() * stride;
  RowMatrix controls(periods, guess.cols());
  for (int k = 0; k < periods; ++k) controls.row(k) = guess.row(k * guess.rows() / periods);
  const Eigen::RowVectorXd ranges = as_row(info.controls.upper) - as_row(info.controls.lower);

  double share = 1;
  Eigen::ArrayXXd previous;
  for (int iteration = 0; iteration < settings_.max_iterations; ++iteration) {
    const OpenLoopPlay play(game_, start, controls, 1, Derivatives::by_states_and_controls);
    const AffineStrategies strategies =
        solve_lq_game(game_, play, controls, settings_.clips_hessians);
    const Eigen::ArrayXXd offsets = strategies.offsets.array().rowwise() / ranges.array();
    if (!offsets.allFinite()) return {.status = SolverStatus::diverged};
    if (offsets.abs().maxCoeff() < settings_.tolerance) {
      const int substeps = count_pieces(info.horizon / periods, bvp_.check_step);
      Equilibrium result =
          OpenLoopPlay(game_, start, controls, substeps, Derivatives::none).sampled(stride);
      result.controls.resize(sample_periods() + 1, controls.cols());
      for (int k = 0; k <= sample_periods(); ++k)
        result.controls.row(k) = controls.row(std::min(k * stride, periods - 1));
      return result;
    }

    // A general-sum game has no cost that must fall, so the share falls when α turns back.
    if (iteration > 0)
      share = (offsets * previous).sum() < 0 ? share / 2 : std::min(1.0, 1.3 * share);
    previous = offsets;
    for (;; share /= 2) {
      if (share < least_share) return {.status = SolverStatus::stalled};
      auto moved =
          play_strategies(game_, play, controls, strategies, share, settings_.trust_region);
      if (!moved || runs_into_wall(game_, play, {game_, start, *moved, 1, Derivatives::none}))
        continue;
      controls = *std::move(moved);
      break;
    }
  }
  return {.status = SolverStatus::iteration_limit};
}

Equilibrium IlqSolver::solve_from(const Eigen::VectorXd& start, const RowMatrix& guess) const {
  Equilibrium result = solve_from(start, guess, settings_.step);
  // The iterates can cycle where the wall is only a step or two thick.
  if (result.status == SolverStatus::stalled || result.status == SolverStatus::iteration_limit)
    return solve_from(start, guess, settings_.step / 4);
  return result;
}

Equilibrium IlqSolver::solve_from_guess(const Eigen::VectorXd& start,
                                        const std::vector<double>& guess) const {
  return solve_from(start,
                    descend(game_, bvp_, start, opening_seed(game_, bvp_, start, guess)).controls);
}

Equilibrium IlqSolver::solve(const Eigen::VectorXd& start) const {
  std::vector<Seed> seeds;
  if (settings_.guesses == IlqSettings::Guesses::descended)
    seeds = descended_guesses(game_, bvp_, start);
  seeds.push_back(idle_seed(game_, bvp_, start));

  const int substeps = count_pieces(game_.info().horizon / bvp_.seed_periods, bvp_.check_step);
  const bool can_be_safe =
      OpenLoopPlay(game_, start, seeds[0].controls, substeps, Derivatives::none).least_gap() > 0;

  Equilibrium best;
  for (const Seed& seed : seeds) {
    Equilibrium result = solve_from(start, seed.controls);
    // On top of the wall the penalty is flat, so a collision is stationary too.
    if (can_be_safe && result.least_gap <= 0 && result.has_converged())
      result = {.status = SolverStatus::unverified};
    best.keep_better(std::move(result));
    if (best.has_converged()) break;
  }
  return best;
}

}  // namespace emp
