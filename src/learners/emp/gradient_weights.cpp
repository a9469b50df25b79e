#include "learners/emp/gradient_weights.hpp"

#include <algorithm>
#include <cmath>

#include <ATen/TensorOperators.h>
#include <ATen/ops/constant_pad_nd.h>
#include <ATen/ops/ones.h>
#include <ATen/ops/where.h>

#include "games/derivatives.hpp"

namespace emp {
namespace {

constexpr int num_probes = 64;

/// [P, x], averaged over the domain.
Tensor control_sensitivities(const Game& game, double cost_scale) {
  const GameInfo& info = game.info();
  const int states = info.num_states();
  const RandomStream random(Purpose::checks);
  LocalDerivatives local(game);
  const Eigen::VectorXd no_costates =
      Eigen::VectorXd::Zero(Eigen::Index{game.info().players} * states);
  std::vector<double> sums(no_costates.size());
  for (int probe = 0; probe < num_probes; ++probe) {
    local.expand(random.fork(0).uniform(probe, 0, info.horizon),
                 info.domain.sample(random.fork(1), probe).data(),
                 info.controls.sample(random.fork(2), probe).data(), no_costates.data(),
                 Order::second);
    for (int k = 0; k < info.num_controls(); ++k) {
      const int player = info.control_owners[k];
      // A control that is free of charge still needs a finite weight.
      const double least_curvature =
          1e-4 * cost_scale / (info.horizon * std::pow(info.controls.width(k), 2));
      const double curvature =
          std::max(local.hessian(player)(states + k, states + k), least_curvature);
      for (int i = 0; i < states; ++i) {
        sums[player * states + i] +=
            std::abs(local.jacobian(i, states + k)) / std::sqrt(2 * curvature) / num_probes;
      }
    }
  }
  return to_tensor(sums, {game.info().players, states});
}

}  // namespace

Tensor gradient_weights(const Game& game, const EmpSettings& settings) {
  Tensor weights = at::ones({game.info().players, game.info().num_states()}, at::kDouble);
  if (settings.losses.gradient_weights == GradientWeights::controls) {
    const Tensor own = control_sensitivities(game, settings.network.cost_scale);
    const Tensor typical = own.sum(1, true) / own.gt(0).sum(1, true).clamp_min(1);
    weights = at::where(own > 0, own, settings.losses.other_gradients * typical);
  }
  if (const GameInfo& info = game.info();
      settings.losses.gradient_weights == GradientWeights::domain) {
    weights *= (to_tensor(info.domain.upper) - to_tensor(info.domain.lower)) /
               (2 * std::sqrt(info.units.cost * info.units.time));
  }
  // No label has the slope by a parameter.
  weights.slice(1, game.info().num_moving_states()).zero_();
  return at::constant_pad_nd(weights, {jet::gradient, 0}).unsqueeze(1);
}

}  // namespace emp
