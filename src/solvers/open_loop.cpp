#include "solvers/open_loop.hpp"

#include <limits>

namespace emp {

OpenLoopPlay::OpenLoopPlay(const Game& game, const Eigen::VectorXd& start,
                           const RowMatrix& controls, int substeps, Derivatives derivatives)
    : game_(game),
      layout_(game.info().outcome_layout()),
      control_period_{game.info().horizon / static_cast<double>(controls.rows()), substeps},
      controls_(controls),
      states_(controls.rows() + 1, start.size()),
      outcomes_(controls.rows(), game.info().outcome_size()),
      jacobians_(controls.rows(), layout_.size() * game.info().num_directions(derivatives)) {
  states_.row(0) = start;
  for (int k = 0; k < periods(); ++k) {
    const double time = k * control_period_.duration;
    game.run({}, Outcomes<double>{.at = {{&time}, {states_.row(k).data()}},
                                  .controls = {controls.row(k).data()},
                                  .control_period = control_period_,
                                  .derivatives = derivatives,
                                  .values = {outcomes_.row(k).data()},
                                  .jacobians = {jacobians_.data() + k * jacobians_.cols()},
                                  .watches_constraints = false});
    states_.row(k + 1) = outcomes_.row(k).head(layout_.states);
  }
  terminal_jets_ = terminal_jets(game, states_.row(periods()).data());
}

RowMatrix OpenLoopPlay::costs_to_go(double penalty_share) const {
  RowMatrix costs(periods() + 1, layout_.players);
  costs.row(periods()) = terminal_jets_.col(jet::value);
  for (int k = periods() - 1; k >= 0; --k) {
    costs.row(k) = costs.row(k + 1) +
                   outcomes_.row(k).segment(layout_.running_cost(0), layout_.players) +
                   penalty_share * outcomes_.row(k).segment(layout_.penalty(0), layout_.players);
  }
  return costs;
}

double OpenLoopPlay::least_gap() const {
  const int constraints = game_.info().num_constraints();
  if (constraints == 0) return std::numeric_limits<double>::infinity();
  const Eigen::VectorXd times = Eigen::VectorXd::LinSpaced(periods() + 1, 0, game_.info().horizon);
  RowMatrix gaps(periods(), layout_.players * constraints);
  game_.run({periods()},
            LeastGaps<double>{.at = {{times.data(), 1}, {states_.data(), states_.cols()}},
                              .controls = {controls_.data(), controls_.cols()},
                              .control_period = control_period_,
                              .gaps = {gaps.data(), constraints, gaps.cols()}});
  return gaps.minCoeff<Eigen::PropagateNaN>();
}

Equilibrium OpenLoopPlay::sampled(int stride) const {
  const auto nodes = Eigen::seqN(0, periods() / stride + 1, stride);
  return {.status = SolverStatus::converged,
          .states = states_(nodes, Eigen::placeholders::all),
          .costs_to_go = costs_to_go()(nodes, Eigen::placeholders::all),
          .least_gap = least_gap()};
}

Eigen::Map<const RowMatrix> OpenLoopPlay::jacobian(int period) const {
  return {jacobians_.row(period).data(), layout_.size(), jacobians_.cols() / layout_.size()};
}

RowMatrix OpenLoopPlay::cost_gradients(int player, double penalty_share) const {
  const int states = layout_.states;
  const Eigen::Index directions = jacobians_.cols() / layout_.size();
  RowMatrix gradients = RowMatrix::Zero(periods() + 1, directions);
  gradients.row(periods()).head(states) = terminal_jets_.row(player).tail(states);
  for (int k = periods() - 1; k >= 0; --k) {
    const auto jacobian = this->jacobian(k);
    gradients.row(k) = jacobian.row(layout_.running_cost(player)) +
                       penalty_share * jacobian.row(layout_.penalty(player));
    for (int i = 0; i < states; ++i) gradients.row(k) += gradients(k + 1, i) * jacobian.row(i);
  }
  return gradients;
}

}  // namespace emp
