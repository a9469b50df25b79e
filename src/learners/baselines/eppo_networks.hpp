#pragma once

#include "learners/baselines/baselines.hpp"

namespace emp {

/// EPPO's policy π(u | t, x, z), constraint critic Vʰ and central cost critic Vˡ. Costs and budgets
/// are in cost scales. `inputs` are the encoder's, [P, N, inputs].
class EppoNetworks {
 public:
  EppoNetworks(const Setup& setup, const EppoSettings& settings);

  /// A Gaussian over each control, before tanh takes it into its bounds: each [N, u].
  struct Gaussian {
    Tensor means;
    Tensor log_deviations;
  };
  Gaussian distribution(const Tensor& inputs) const;
  Tensor controls(const Tensor& draws) const { return controls_.from_unit(draws.tanh()); }
  /// Sums [N, u] over each player's controls: [P, N].
  Tensor by_player(const Tensor& x) const { return owners_.mm(x.t()); }

  Tensor constraint_values(const Tensor& inputs) const;  ///< [P, N]
  Tensor cost_values(const Tensor& inputs) const;        ///< [N]

  EppoNetworks frozen() const;
  std::vector<Mlp> actors() const;
  std::vector<Mlp> critics() const;

  Encoder encoder;

 private:
  /// Each player's outputs, [N, outputs], from its own network or from the one that they share.
  static std::vector<Tensor> each_player(const std::vector<MultiMlp>& networks,
                                         const Tensor& inputs);

  UnitScale controls_;
  Tensor owners_;
  double first_log_deviation_;
  std::vector<MultiMlp> actors_;  ///< The last output is the log of the deviation.
  std::vector<MultiMlp> constraint_critics_;
  Mlp cost_critic_;
};

/// Finds each player's least safe budget at every step, and plays the means at the larger.
class EppoPolicy final : public Policy {
 public:
  EppoPolicy(const EppoNetworks& networks, const EppoSettings& settings);

  Tensor controls(const States& at) const override;
  /// Nothing: its critics are of the team's cost, and of a reshaped constraint.
  Prediction predict(const States& /*at*/) const override { return {}; }

 private:
  EppoNetworks networks_;
  BudgetRange budgets_;
  double margin_;
};

}  // namespace emp
