#include "learners/emp/loss_terms.hpp"

#include <cmath>

#include <ATen/TensorOperators.h>
#include <ATen/ops/leaky_relu.h>
#include <ATen/ops/where.h>

#include "learners/emp/gradient_weights.hpp"
#include "learners/emp/multigrid.hpp"

namespace emp {
namespace {

Tensor value_of(const Tensor& jets) { return jets.select(2, jet::value); }

/// ∂/∂t + ∇·f.
Tensor rate_of(const Tensor& jets, const Batch& batch) {
  return (jets * batch["interior.flow"]).sum(2);
}

Tensor cost_residual(const Batch& batch) {
  return rate_of(batch["interior.cost"], batch) + batch["interior.cost_rate"];
}

Tensor safety_residual(const Batch& batch) {
  const Tensor& safety = batch["interior.safety"];
  return (batch["interior.constraint"] - value_of(safety)).maximum(rate_of(safety, batch));
}

/// Eq. 5 on V = max(A, B - z).
Tensor combined_residual(const Batch& batch) {
  const Tensor safety = value_of(batch["interior.safety"]);
  const Tensor excess = value_of(batch["interior.cost"]) - batch["interior.budget"];
  const Tensor rate =
      at::where(safety > excess, rate_of(batch["interior.safety"], batch), cost_residual(batch));
  return (batch["interior.constraint"] - safety.maximum(excess)).maximum(rate);
}

/// Eq. 6.
Tensor combined_boundary(const Batch& batch) {
  const Tensor& budget = batch["boundary.budget"];
  return value_of(batch["boundary.safety"]).maximum(value_of(batch["boundary.cost"]) - budget) -
         batch["boundary.constraint"].maximum(batch["boundary.terminal_cost"] - budget);
}

LossTerm l1(std::string name, double weight, std::function<Tensor(const Batch&)> difference) {
  return {std::move(name), weight, [difference = std::move(difference)](const Batch& batch) {
            return difference(batch).abs();
          }};
}

}  // namespace

std::vector<LossTerm> residual_losses(const EmpSettings& settings) {
  const LossWeights& weights = settings.losses;
  if (settings.residual.form == ResidualForm::combined)
    return {l1("residual", weights.residual, combined_residual)};
  return {l1("residual", weights.residual, cost_residual),
          l1("safety_residual", weights.safety_residual, safety_residual)};
}

std::vector<LossTerm> boundary_losses(const EmpSettings& settings) {
  const double weight = settings.losses.boundary;
  if (settings.residual.form == ResidualForm::combined)
    return {l1("boundary", weight, combined_boundary)};
  std::vector terms{l1("safety_boundary", weight, [](const Batch& batch) {
    return value_of(batch["boundary.safety"]) - batch["boundary.constraint"];
  })};
  if (settings.network.terminal == TerminalForm::loss) {
    terms.push_back(l1("boundary", weight / settings.cost_unit, [](const Batch& batch) {
      return value_of(batch["boundary.cost"]) - batch["boundary.terminal_cost"];
    }));
  }
  return terms;
}

std::vector<LossTerm> rollout_losses(const Game& game, const EmpSettings& settings,
                                     const at::TensorOptions& options) {
  const LossWeights& weights = settings.losses;
  const Tensor by_slot = gradient_weights(game, settings).to(options);
  std::vector<LossTerm> terms{
      l1("value", weights.value,
         [](const Batch& batch) {
           return value_of(batch["rollout.cost"]) - value_of(batch["rollout.cost_label"]);
         }),
      l1("gradient", weights.gradient,
         [by_slot](const Batch& batch) {
           return (batch["rollout.cost"] - batch["rollout.cost_label"]) * by_slot;
         }),
      // A plain L1 fit is a median, which ignores a thin unsafe band. So too low costs more.
      {"safety", weights.safety,
       [slope = -weights.under_prediction](const Batch& batch) {
         return at::leaky_relu(
             value_of(batch["rollout.safety"]) - value_of(batch["rollout.safety_label"]), slope);
       }},
      // ∇A is played only where A > 0. Elsewhere feedback makes A far flatter than its label's
      // gradient.
      l1("safety_gradient", weights.safety_gradient, [by_slot](const Batch& batch) {
        const Tensor& label = batch["rollout.safety_label"];
        return (batch["rollout.safety"] - label) *
               (by_slot * label.slice(2, jet::value, jet::value + 1).gt(0));
      })};
  if (weights.control == 0) return terms;
  // An L1 fit is a median, which is zero where most plays never meet. So the centre is quadratic.
  terms.push_back({"control", weights.control, [width = weights.control_width](const Batch& batch) {
                     const Tensor misses =
                         (batch["rollout.cost"] - batch["rollout.cost_label"]).unsqueeze(2);
                     const Tensor errors = (misses * batch["rollout.control_effects"])
                                               .sum(3)
                                               .clamp(-1e15, 1e15);  // Its square is a float.
                     return (errors.square().sum(2) + width * width).sqrt() - width;
                   }});
  return terms;
}

std::vector<LossTerm> own_losses(const Game& game, const EmpSettings& settings) {
  std::vector<LossTerm> terms;
  terms.reserve(settings.own_losses.size());
  for (const OwnLoss& loss : settings.own_losses) {
    terms.push_back({loss.name, loss.weight, [&game, errors = loss.errors](const Batch& batch) {
                       return errors(game, batch);
                     }});
  }
  return terms;
}

std::vector<LossTerm> bellman_losses(const EmpSettings& settings, double period) {
  return {l1("bellman", settings.losses.bellman,
             [period](const Batch& batch) {
               const BellmanOperator bellman{.costs = batch["next.period_cost"]};
               return (value_of(batch["rollout.cost"]) - bellman(value_of(batch["next.cost"]))) /
                      period;
             }),
          l1("safety_bellman", settings.losses.safety_bellman, [period](const Batch& batch) {
            const BellmanOperator bellman{.floors = batch["next.period_constraint"]};
            return (value_of(batch["rollout.safety"]) - bellman(value_of(batch["next.safety"]))) /
                   period;
          })};
}

}  // namespace emp
