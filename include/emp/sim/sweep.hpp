#pragma once

/// The backward sweep along played trajectories (the paper's Eq. 7).
///
///     q̇ = -(∂f/∂x)ᵀ q - ∇l - μ∇c,   q(T) = ∇g
///
/// It is the exact adjoint of the simulator's integrator, so q is the gradient of the simulated
/// cost with all controls held.

#include "emp/sim/simulator.hpp"
#include "emp/sim/sweep_kernels.hpp"

namespace emp {

struct SweepOptions {
  Multiplier multiplier = Multiplier::smooth;
  double jump = 1;
  Tensor penalty_share;  ///< One number on the device that scales P. Undefined means 1.
};

/// Jets at every node of the trajectories, each [P, (K + 1) N, 2 + x]. ∂/∂t is left at zero.
struct Labels {
  Tensor cost_to_go;
  Tensor worst_constraint;  ///< The largest c still to come.
};

/// `periods` must hold derivatives by the states.
Labels sweep_backward(const Game& game, const Trajectories& played, const OutcomeTensors& periods,
                      const SweepOptions& options = {});

}  // namespace emp
