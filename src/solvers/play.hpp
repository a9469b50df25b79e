#pragma once

#include <functional>

#include "games/derivatives.hpp"
#include "solvers/start_solver.hpp"

namespace emp {

inline Eigen::RowVectorXd as_row(const std::vector<double>& numbers) {
  return Eigen::RowVectorXd::Map(numbers.data(), std::ssize(numbers));
}

/// One play of the game over its horizon, with the controls held for equal periods.
class Play {
 public:
  /// Gives a period's controls, which are then kept within their bounds. It may move the state.
  using Law = std::function<Eigen::RowVectorXd(int period, Eigen::Ref<Eigen::RowVectorXd> state)>;

  Play(const Game& game, const Eigen::RowVectorXd& start, int periods, int substeps,
       const Law& law);
  /// With a row of controls for each period.
  Play(const Game& game, const Eigen::RowVectorXd& start, const RowMatrix& controls, int substeps);

  const Game& game() const { return *game_; }
  int periods() const { return static_cast<int>(controls_.rows()); }
  const ControlPeriod& control_period() const { return control_period_; }
  Eigen::VectorXd times() const {
    return Eigen::VectorXd::LinSpaced(periods() + 1, 0, game_->info().horizon);
  }
  const RowMatrix& states() const { return states_; }      ///< A row for each node.
  const RowMatrix& controls() const { return controls_; }  ///< A row for each period.

  Eigen::RowVectorXd costs(double penalty_share) const;

  // Summed over the players.
  double running_cost() const {
    return outcomes_.middleCols(layout_.running_cost(0), layout_.players).sum();
  }
  double penalty() const { return outcomes_.middleCols(layout_.penalty(0), layout_.players).sum(); }
  /// Infinite if the play is not finite.
  double cost(double penalty_share = 1) const;

  /// Infinite for a game without constraints.
  double least_gap() const;

  /// How far the law moved each state in all.
  Eigen::RowVectorXd jumps() const;

  /// Every `stride`th node, as a converged solution.
  Equilibrium sampled(int stride) const;

 private:
  const Game* game_;
  OutcomeLayout layout_;
  ControlPeriod control_period_;
  RowMatrix controls_;
  RowMatrix states_;
  RowMatrix outcomes_;
  Eigen::RowVectorXd terminal_costs_;
};

}  // namespace emp
