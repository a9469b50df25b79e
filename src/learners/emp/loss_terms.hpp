#pragma once

/// EMP's losses (the paper's Eq. 14), over the tensors that `batches.hpp` names. All but that on
/// the controls are L1.

#include "emp/games/game.hpp"
#include "learners/emp/settings.hpp"

namespace emp {

/// The Hamilton-Jacobi equations, on the `interior` part.
std::vector<LossTerm> residual_losses(const EmpSettings& settings);

/// The terminal condition, on the `boundary` part.
std::vector<LossTerm> boundary_losses(const EmpSettings& settings);

/// Values and gradients against the backward sweep, on the `rollout` part.
std::vector<LossTerm> rollout_losses(const Game& game, const EmpSettings& settings,
                                     const at::TensorOptions& options);

/// Those that users have registered. They refer to `game`.
std::vector<LossTerm> own_losses(const Game& game, const EmpSettings& settings);

/// The fine grid's Bellman residuals, on the `rollout` and `next` parts.
std::vector<LossTerm> bellman_losses(const EmpSettings& settings, double period);

}  // namespace emp
