#include "solvers/open_loop.hpp"

#include <limits>

namespace emp {

OpenLoopPlay::OpenLoopPlay(const Game& game, const Eigen::VectorXd& start,
                           const RowMatrix& controls, int substeps, Derivatives derivatives,
                           bool watches_constraints)
    : layout_(game.info().outcome_layout()),
      states_(controls.rows() + 1, start.size()),
      outcomes_(controls.rows(), game.info().outcome_size()),
      jacobians_(controls.rows(),
                 layout_.differentiated() * game.info().num_directions(derivatives)) {
  const Hold hold{game.info().horizon / periods(), substeps};
  states_.row(0) = start;
  for (int k = 0; k < periods(); ++k) {
    const double time = k * hold.duration;
    game.run({}, Outcomes<double>{.at = {{&time}, {states_.row(k).data()}},
                                  .controls = {controls.row(k).data()},
                                  .hold = hold,
                                  .derivatives = derivatives,
                                  .values = {outcomes_.row(k).data()},
                                  .jacobians = {jacobians_.data() + k * jacobians_.cols()},
                                  .watches_constraints = watches_constraints});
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
  const auto gaps = outcomes_.rightCols(outcomes_.cols() - layout_.least_gap(0));
  return gaps.size() == 0 ? std::numeric_limits<double>::infinity() : gaps.minCoeff();
}

Equilibrium OpenLoopPlay::sampled(int stride) const {
  const auto nodes = Eigen::seqN(0, periods() / stride + 1, stride);
  return {.status = SolverStatus::converged,
          .states = states_(nodes, Eigen::placeholders::all),
          .costs_to_go = costs_to_go()(nodes, Eigen::placeholders::all),
          .least_gap = least_gap()};
}

Eigen::Map<const RowMatrix> OpenLoopPlay::jacobian(int period) const {
  return {jacobians_.row(period).data(), layout_.differentiated(),
          jacobians_.cols() / layout_.differentiated()};
}

RowMatrix OpenLoopPlay::cost_gradients(int player, double penalty_share) const {
  const int states = layout_.states;
  const Eigen::Index directions = jacobians_.cols() / layout_.differentiated();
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
