#include "solvers/play.hpp"

namespace emp {

Play::Play(const Game& game, const Eigen::RowVectorXd& start, int periods, int substeps,
           const Law& law)
    : game_(&game),
      layout_(game.info().outcome_layout()),
      control_period_{game.info().horizon / periods, substeps},
      controls_(periods, game.info().num_controls()),
      states_(periods + 1, start.size()),
      outcomes_(periods, layout_.size()) {
  const Eigen::RowVectorXd lowest = as_row(game.info().controls.lower);
  const Eigen::RowVectorXd highest = as_row(game.info().controls.upper);
  states_.row(0) = start;
  for (int k = 0; k < periods; ++k) {
    const double time = k * control_period_.duration;
    controls_.row(k) = law(k, states_.row(k)).cwiseMax(lowest).cwiseMin(highest);
    game.run({}, Outcomes<double>{.at = {{&time}, {states_.row(k).data()}},
                                  .controls = {controls_.row(k).data()},
                                  .control_period = control_period_,
                                  .values = {outcomes_.row(k).data()},
                                  .watches_constraints = false});
    states_.row(k + 1) = outcomes_.row(k).head(layout_.states);
  }
  terminal_costs_ = terminal_jets(game, states_.row(periods).data()).col(jet::value);
}

Play::Play(const Game& game, const Eigen::RowVectorXd& start, const RowMatrix& controls,
           int substeps)
    : Play(game, start, static_cast<int>(controls.rows()), substeps,
           [&](int k, const auto& /*state*/) { return controls.row(k); }) {}

Eigen::RowVectorXd Play::costs(double penalty_share) const {
  const auto total = [&](int first) {
    return outcomes_.middleCols(first, layout_.players).colwise().sum();
  };
  return total(layout_.running_cost(0)) + terminal_costs_ +
         penalty_share * total(layout_.penalty(0));
}

double Play::cost(double penalty_share) const {
  const double sum = costs(penalty_share).sum();
  return std::isfinite(sum) ? sum : INFINITY;
}

double Play::least_gap() const {
  const int constraints = game_->info().num_constraints();
  if (constraints == 0) return INFINITY;
  const Eigen::VectorXd at = times();
  Eigen::VectorXd gaps(periods() * layout_.players * constraints);
  const auto least_over = [&](const ControlPeriod& span, double ceiling) {
    game_->run(
        {periods()},
        LeastGaps<double>{.at = {{at.data(), 1}, {states_.data(), states_.cols()}},
                          .controls = {controls_.data(), controls_.cols()},
                          .control_period = span,
                          .gaps = {gaps.data(), int64_t{periods()} * constraints, constraints},
                          .ceiling = ceiling});
    return gaps.minCoeff<Eigen::PropagateNaN>();
  };
  // The nodes alone show which periods are worth a search.
  return least_over(control_period_, least_over({}, INFINITY));
}

Eigen::RowVectorXd Play::jumps() const {
  return (states_.bottomRows(periods()) - outcomes_.leftCols(layout_.states))
      .cwiseAbs()
      .colwise()
      .sum();
}

Equilibrium Play::sampled(int stride) const {
  RowMatrix to_go(periods() + 1, layout_.players);
  to_go.row(periods()) = terminal_costs_;
  for (int k = periods() - 1; k >= 0; --k) {
    to_go.row(k) = to_go.row(k + 1) +
                   outcomes_.row(k).segment(layout_.running_cost(0), layout_.players) +
                   outcomes_.row(k).segment(layout_.penalty(0), layout_.players);
  }
  const Eigen::ArrayXi nodes = Eigen::ArrayXi::LinSpaced(periods() / stride + 1, 0, periods());
  return {.status = SolverStatus::converged,
          .states = states_(nodes, Eigen::placeholders::all),
          .controls = controls_(nodes.min(periods() - 1), Eigen::placeholders::all),
          .costs_to_go = to_go(nodes, Eigen::placeholders::all),
          .least_gap = least_gap()};
}

}  // namespace emp
