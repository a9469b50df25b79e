#include "solvers/pontryagin.hpp"

#include <Eigen/Cholesky>

namespace emp {

PontryaginSystem::PontryaginSystem(const Game& game)
    : game_(game),
      active_(game.info().active_costates),
      states_(game.info().num_states()),
      local_(game),
      costates_(Eigen::VectorXd::Zero(game.info().players * states_)),
      controls_(game.info().num_controls()),
      controls_by_y_(controls_.size(), states_ + std::ssize(active_)),
      rates_by_controls_(controls_by_y_.cols(), controls_.size()) {}

// One, unless the game's own sizes are so small that it would accept anything.
Eigen::ArrayXd PontryaginSystem::units(Eigen::Index size) const {
  const GameInfo& info = game_.info();
  Eigen::ArrayXd sizes(size);
  for (int i = 0; i < states_; ++i) sizes[i] = 4 * info.domain.width(i);
  for (int a = 0; a < std::ssize(active_); ++a)
    sizes[states_ + a] = 100 * info.units.cost / info.domain.width(active_[a] % states_);
  return sizes.min(1);
}

Eigen::VectorXd PontryaginSystem::pack(const Eigen::VectorXd& state,
                                       const RowMatrix& costates) const {
  Eigen::VectorXd y(controls_by_y_.cols());
  y.head(states_) = state;
  for (int a = 0; a < std::ssize(active_); ++a) y[states_ + a] = costates.data()[active_[a]];
  return y;
}

const Eigen::VectorXd& PontryaginSystem::controls(double time, const Eigen::VectorXd& y) {
  for (int a = 0; a < std::ssize(active_); ++a) costates_[active_[a]] = y[states_ + a];
  game_.run({}, OptimalControls<double>{.at = {{&time}, {y.data()}},
                                        .costates = {costates_.data(), states_},
                                        .controls = {controls_.data()}});
  return controls_;
}

Eigen::VectorXd PontryaginSystem::cost_rates(double time, const Eigen::VectorXd& y) {
  local_.expand(time, y.data(), controls(time, y).data(), costates_.data(), Order::first);
  return local_.costs;
}

void PontryaginSystem::rates(double time, const Eigen::VectorXd& y, Eigen::VectorXd& rates,
                             RowMatrix* jacobian) {
  local_.expand(time, y.data(), controls(time, y).data(), costates_.data(),
                jacobian != nullptr ? Order::second : Order::first);
  rates.resize(y.size());
  rates.head(states_) = local_.dynamics;
  for (int a = 0; a < std::ssize(active_); ++a)
    rates[states_ + a] = -local_.gradients(active_[a] / states_, active_[a] % states_);
  if (jacobian != nullptr) write_jacobian(*jacobian);
}

void PontryaginSystem::write_jacobian(RowMatrix& jacobian) {
  const Eigen::Index size = controls_by_y_.cols();
  jacobian.setZero(size, size);
  jacobian.topLeftCorner(states_, states_) = local_.jacobian.leftCols(states_);
  rates_by_controls_.topRows(states_) = local_.jacobian.rightCols(controls_.size());
  for (int a = 0; a < std::ssize(active_); ++a) {
    const int player = active_[a] / states_;
    const int state = active_[a] % states_;
    jacobian.row(states_ + a).head(states_) = -local_.hessian(player).row(state).head(states_);
    rates_by_controls_.row(states_ + a) = -local_.hessian(player).row(state).tail(controls_.size());
    for (int b = 0; b < std::ssize(active_); ++b) {
      if (active_[b] / states_ == player)
        jacobian(states_ + a, states_ + b) = -local_.jacobian(active_[b] % states_, state);
    }
  }
  controls_by_y_.setZero();
  for (int player = 0; player < game_.info().players; ++player) differentiate_controls(player);
  jacobian.noalias() += rates_by_controls_.lazyProduct(controls_by_y_);
}

// Implicitly, from ∂H/∂u = 0 for the controls that are not on a bound.
void PontryaginSystem::differentiate_controls(int player) {
  const GameInfo& info = game_.info();
  std::vector<int> unbound;
  std::vector<int> columns;
  for (int k = 0; k < info.num_controls(); ++k) {
    const double clearance =
        std::min(controls_[k] - info.controls.lower[k], info.controls.upper[k] - controls_[k]);
    if (info.control_owners[k] != player || clearance <= 1e-12 * info.controls.width(k)) continue;
    unbound.push_back(k);
    columns.push_back(states_ + k);
  }
  if (unbound.empty()) return;
  const auto hessian = local_.hessian(player);
  RowMatrix stationarity_by_y = RowMatrix::Zero(std::ssize(unbound), controls_by_y_.cols());
  stationarity_by_y.leftCols(states_) = hessian(columns, Eigen::seqN(0, states_));
  for (int b = 0; b < std::ssize(active_); ++b) {
    if (active_[b] / states_ != player) continue;
    for (int j = 0; j < std::ssize(columns); ++j)
      stationarity_by_y(j, states_ + b) = local_.jacobian(active_[b] % states_, columns[j]);
  }
  const RowMatrix curvature = hessian(columns, columns);
  const RowMatrix response = curvature.ldlt().solve(stationarity_by_y);
  controls_by_y_(unbound, Eigen::placeholders::all) = -response;
}

void PontryaginSystem::end_conditions(const Eigen::VectorXd& y, Eigen::VectorXd& residual,
                                      RowMatrix* jacobian) {
  const RowMatrix gradients = terminal_jets(game_, y.data()).rightCols(states_);
  residual = (y - pack(y.head(states_), gradients)).tail(std::ssize(active_));
  if (jacobian == nullptr) return;
  RowMatrix hessians(game_.info().players * states_, states_);
  game_.terminal_hessians(y.data(), hessians.data());
  jacobian->resize(residual.size(), y.size());
  jacobian->leftCols(states_) = -hessians(active_, Eigen::placeholders::all);
  jacobian->rightCols(residual.size()).setIdentity();
}

}  // namespace emp
