#pragma once

/// The backward sweep along played trajectories, which labels them with costates.
///
/// With the controls held it is the paper's Eq. 7, as the exact adjoint of the simulator:
///
///     q̇ = -(∂f/∂x)ᵀ q - ∇l - μ∇c,   q(T) = ∇g
///
/// Where g or P is stiff, or the dynamics are unstable, a small miss then gives a huge costate.
/// A Newton sweep gives the costate of the nearby equilibrium instead. The two agree on an
/// equilibrium's own play. In open loop, a player's costates of states that it cannot move set no
/// control, and keep the first form.

#include "emp/sim/simulator.hpp"
#include "sim/sweep_kernels.hpp"

namespace emp {

/// A Newton sweep's goal, with the game's tables on the device of the plays.
struct NewtonSweep {
  NewtonSweep(const GameInfo& info, const NewtonGoal& wanted, const at::TensorOptions& options);

  NewtonGoal goal;
  Tensor control_table;
  Tensor entries;
  Tensor rows;
  /// [K, N, u, x]. If defined, it is read for the players who do not optimise, and overwritten.
  Tensor gains;
};

struct SweepOptions {
  Multiplier multiplier = Multiplier::smooth;
  double jump = 1;
  Tensor penalty_share;  ///< One number on the device that scales P. Undefined means 1.
  std::optional<NewtonSweep> newton;

  /// Those that the periods' outcomes must have.
  Derivatives derivatives() const {
    return newton ? Derivatives::by_states_and_controls : Derivatives::by_states;
  }
};

/// Jets at every node of the trajectories, each [P, (K + 1) N, 2 + x]. ∂/∂t is left at zero.
struct Labels {
  Tensor cost_to_go;
  Tensor worst_constraint;  ///< The largest c still to come, always with the controls held.
  /// From a Newton sweep: [P, (K + 1) N, controls of a player, 2 + x]. A row's `effect::offset`,
  /// plus its product with a gradient, says how far the control that this gradient gives lies below
  /// the nearby equilibrium's. Half of its square is the cost a second. Up to `effect::slack` of it
  /// only presses harder on a bound.
  Tensor control_effects;
  Tensor decrements;  ///< From a Newton sweep: how far each play is from an equilibrium, as a cost.
  Tensor offsets;     ///< From one with gains: the step of the controls, [K, N, u].
};

Labels sweep_backward(const Game& game, const Trajectories& played, const OutcomeTensors& periods,
                      const SweepOptions& options = {});

}  // namespace emp
