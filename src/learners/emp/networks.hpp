#pragma once

/// EMP's value function and its controller (the paper's Eq. 13 and Eq. 3).
///
///     V(x, z, t) = max(A(x, t), B(x, t) - z)
///
/// Where A ≤ 0 the least safe budget is z = B, and the control minimises ∇B·f + l. Where A > 0 no
/// budget is safe, and the control minimises ∇A·f.

#include <mutex>

#include "emp/sim/controller.hpp"
#include "learners/emp/settings.hpp"
#include "learners/plain_networks.hpp"
#include "learners/value_network.hpp"
#include "runtime/epigraph_law.hpp"
#include "sim/plain_game.hpp"

namespace emp {

struct EmpNetworks {
  ValueNetwork safety;  ///< A: the largest constraint value still to come.
  ValueNetwork cost;    ///< B: the cost to go.

  static EmpNetworks make(const std::shared_ptr<const Game>& game, const NetworkSettings& settings,
                          const RandomStream& random, const at::TensorOptions& options);

  std::vector<Mlp> all() const;
  ModelTensors tensors() const;
  EmpNetworks frozen() const { return {safety.frozen(), cost.frozen()}; }
};

/// The controls [N, u] from the jets of B and A. The latter is read only with the safety branch.
Tensor extract_controls(const Game& game, const States& at, const Tensor& cost_jets,
                        const Tensor& safety_jets, const ControlSettings& settings);

/// The networks in the runtime.
struct PlainEpigraph {
  PlainEpigraph(std::shared_ptr<const Game> of_game, const EmpNetworks& networks,
                const ControlSettings& settings);

  std::shared_ptr<const Game> game;
  PlainGame physics;
  PlainNetworks weights;
  runtime::EpigraphModel model;
  runtime::EpigraphLaw<PlainGame> law{physics, model};
};

/// Plays the networks as they were when it was made.
class EmpPolicy final : public Policy {
 public:
  EmpPolicy(std::shared_ptr<const Game> game, const EmpNetworks& networks,
            const ControlSettings& settings);

  Tensor controls(const States& at) const override;
  Prediction predict(const States& at) const override;

  std::shared_ptr<const runtime::Law> plain_law() const override;

  const PlainEpigraph& plain() const;
  const EmpNetworks& networks() const { return networks_; }
  const ControlSettings& settings() const { return settings_; }

 private:
  States for_networks(const States& at) const;

  std::shared_ptr<const Game> game_;
  EmpNetworks networks_;
  ControlSettings settings_;
  // Made on first use, since training makes a policy for every batch of plays.
  mutable std::once_flag has_plain_;
  mutable std::shared_ptr<const PlainEpigraph> plain_;
};

}  // namespace emp
