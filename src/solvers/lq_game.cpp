#include "solvers/lq_game.hpp"

#include <array>

#include <Eigen/Eigenvalues>
#include <Eigen/LU>

namespace emp {
namespace {

using Matrix = Eigen::MatrixXd;
using Vector = Eigen::VectorXd;

/// A quadratic form with its linear term.
struct Quadratic {
  Matrix hessian;
  Vector gradient;
};
using PlayerQuadratics = std::vector<Quadratic>;

/// Sets negative eigenvalues to zero. Only the entries that have any curvature take part.
void clip_eigenvalues(Matrix& hessian) {
  std::vector<Eigen::Index> curved;
  for (Eigen::Index i = 0; i < hessian.rows(); ++i) {
    if (!hessian.col(i).isZero(0)) curved.push_back(i);
  }
  if (curved.empty()) return;
  const Eigen::SelfAdjointEigenSolver<Matrix> eigen(Matrix(hessian(curved, curved)));
  const Matrix root =
      eigen.eigenvectors() * eigen.eigenvalues().cwiseMax(0).cwiseSqrt().asDiagonal();
  hessian(curved, curved) = Matrix(root * root.transpose());
}

class Riccati {
 public:
  Riccati(const Game& game, const OpenLoopPlay& play, const RowMatrix& controls,
          bool clips_hessians)
      : info_(game.info()),
        play_(play),
        controls_(controls),
        clips_hessians_(clips_hessians),
        n_(info_.num_states()),
        m_(info_.num_controls()),
        step_(info_.horizon / play.periods()),
        local_(game),
        no_costates_(Vector::Zero(info_.players * n_)),
        values_(info_.players) {
    const double* end = play.states().row(play.periods()).data();
    RowMatrix hessians(info_.players * n_, n_);
    game.terminal_hessians(end, hessians.data());
    const RowMatrix jets = terminal_jets(game, end);
    for (int player = 0; player < info_.players; ++player) {
      values_[player] = {hessians.middleRows(player * n_, n_), jets.row(player).tail(n_)};
      if (clips_hessians) clip_eigenvalues(values_[player].hessian);
    }
  }

  /// Takes the values back over period `k`, and returns its (P, α).
  Matrix step_back(int k) {
    const PlayerQuadratics costs = costs_from(k);
    Matrix strategy = equilibrium(costs, k);
    Matrix closed_loop(n_ + m_, n_);
    closed_loop << Matrix::Identity(n_, n_), -strategy.leftCols(n_);
    for (int player = 0; player < info_.players; ++player) {
      const auto& [hessian, gradient] = costs[player];
      values_[player] = {
          closed_loop.transpose() * hessian * closed_loop,
          closed_loop.transpose() * (gradient - hessian.rightCols(m_) * strategy.col(n_))};
    }
    return strategy;
  }

 private:
  /// Each player's cost from period `k` on, in z = (δx, δu). The curvature of f is dropped.
  PlayerQuadratics costs_from(int k) {
    const OutcomeLayout layout = info_.outcome_layout();
    const auto jacobian = play_.jacobian(k);
    const Matrix next = jacobian.topRows(n_);
    const Eigen::RowVectorXd middle = (play_.states().row(k) + play_.states().row(k + 1)) / 2;
    local_.expand((k + 0.5) * step_, middle.data(), controls_.row(k).data(), no_costates_.data(),
                  Order::second);
    Matrix to_middle = Matrix::Identity(n_ + m_, n_ + m_);
    to_middle.topRows(n_) += step_ / 2 * local_.jacobian;

    PlayerQuadratics costs(info_.players);
    for (int player = 0; player < info_.players; ++player) {
      Matrix running = local_.hessian(player);
      if (clips_hessians_) clip_eigenvalues(running);
      for (int j = 0; j < m_; ++j) {
        if (info_.control_owners[j] == player)
          running(n_ + j, n_ + j) = std::max(running(n_ + j, n_ + j), least_curvature(j));
      }
      costs[player] = {step_ * to_middle.transpose() * running * to_middle +
                           next.transpose() * values_[player].hessian * next,
                       jacobian.row(layout.running_cost(player)) +
                           jacobian.row(layout.penalty(player)) +
                           values_[player].gradient.transpose() * next};
    }
    return costs;
  }

  /// A control that is free of charge would make the system singular.
  double least_curvature(int j) const {
    return 1e-2 * info_.units.cost / (info_.horizon * square(info_.controls.width(j)));
  }

  /// Solves S (P, α) = Y, where each control's row comes from its own player's cost.
  Matrix equilibrium(const PlayerQuadratics& costs, int k) const {
    Matrix system(m_, m_);
    Matrix sides(m_, n_ + 1);
    for (int j = 0; j < m_; ++j) {
      const auto& [hessian, gradient] = costs.at(info_.control_owners[j]);
      system.row(j) = hessian.row(n_ + j).tail(m_);
      sides.row(j) << hessian.row(n_ + j).head(n_), gradient[n_ + j];
    }
    Matrix strategy;
    bool has_changed = true;
    for (int pass = 0; pass <= m_ && has_changed; ++pass) {
      strategy = system.partialPivLu().solve(sides);  // S is not symmetric.
      has_changed = false;
      for (int j = 0; j < m_; ++j) {
        const double wanted = controls_(k, j) - strategy(j, n_);
        const double held = std::clamp(wanted, info_.controls.lower[j], info_.controls.upper[j]);
        if (std::abs(held - wanted) <= 1e-12 * info_.controls.width(j)) continue;
        system.row(j) = Vector::Unit(m_, j);
        sides.row(j) = (controls_(k, j) - held) * Vector::Unit(n_ + 1, n_);
        has_changed = true;
      }
    }
    return strategy;
  }

  const GameInfo& info_;
  const OpenLoopPlay& play_;
  const RowMatrix& controls_;
  bool clips_hessians_;
  int n_;
  int m_;
  double step_;
  LocalDerivatives local_;
  Vector no_costates_;
  PlayerQuadratics values_;
};

}  // namespace

AffineStrategies solve_lq_game(const Game& game, const OpenLoopPlay& play,
                               const RowMatrix& controls, bool clips_hessians) {
  Riccati riccati(game, play, controls, clips_hessians);
  AffineStrategies strategies{std::vector<RowMatrix>(play.periods()), controls};
  for (int k = play.periods() - 1; k >= 0; --k) {
    const Matrix strategy = riccati.step_back(k);
    strategies.gains[k] = strategy.leftCols(strategy.cols() - 1);
    strategies.offsets.row(k) = strategy.rightCols<1>();
  }
  return strategies;
}

}  // namespace emp
