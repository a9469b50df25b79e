#pragma once

#include <vector>

#include "games/derivatives.hpp"
#include "solvers/collocation.hpp"

namespace emp {

/// Pontryagin's conditions as a boundary value problem in y = (x, the active costates).
class PontryaginSystem final : public BoundaryValueProblem {
 public:
  explicit PontryaginSystem(const Game& game);

  int num_given() const override { return states_; }
  Eigen::ArrayXd units(Eigen::Index size) const override;
  void rates(double time, const Eigen::VectorXd& y, Eigen::VectorXd& rates,
             RowMatrix* jacobian) override;
  void end_conditions(const Eigen::VectorXd& y, Eigen::VectorXd& residual,
                      RowMatrix* jacobian) override;

  /// y, from a state and all costates.
  Eigen::VectorXd pack(const Eigen::VectorXd& state, const RowMatrix& costates) const;

  /// The result lasts until the next call on this system.
  const Eigen::VectorXd& controls(double time, const Eigen::VectorXd& y);

  /// Each player's l + P.
  Eigen::VectorXd cost_rates(double time, const Eigen::VectorXd& y);

 private:
  void write_jacobian(RowMatrix& jacobian);
  void differentiate_controls(int player);

  const Game& game_;
  const std::vector<int>& active_;
  int states_;
  LocalDerivatives local_;
  Eigen::VectorXd costates_;
  Eigen::VectorXd controls_;
  RowMatrix controls_by_y_;
  RowMatrix rates_by_controls_;
};

}  // namespace emp
