#pragma once

/// What the classical solvers give, for one start and for many.

#include <array>
#include <functional>
#include <string_view>

#include "emp/core/tensor_file.hpp"
#include "emp/games/batched.hpp"

namespace emp {

enum class SolverStatus : std::uint8_t {
  converged,
  diverged,         ///< From every guess, Newton's method failed or the iterates were not finite.
  mesh_limit,       ///< The tolerance needs more than `max_nodes`.
  unverified,       ///< A fine simulation disagrees, or a collision is needless.
  stalled,          ///< The steps became tiny while the feed-forward term did not.
  iteration_limit,  ///< The feed-forward term was still too large.
  outside_grid,
  infeasible,   ///< No budget on the grid keeps the constraints.
  coarse_grid,  ///< There are only a grid's values, and they may be far off.
};

std::string_view name_of(SolverStatus status);

struct Equilibrium;

/// Doubles on the CPU, with a row for each start and S sample times. Failed rows hold NaN.
struct Solutions {
  Tensor starts;       ///< [N, x]
  Tensor statuses;     ///< SolverStatus: [N]
  Tensor states;       ///< [N, S, x]
  Tensor controls;     ///< [N, S, u]
  Tensor costs_to_go;  ///< [N, S, P]
  Tensor least_gaps;   ///< [N]
  Tensor seconds;      ///< [N]

  Tensor is_solved() const { return statuses.eq(static_cast<int>(SolverStatus::converged)); }
  Tensor is_safe() const { return least_gaps.gt(0); }

  void store(int64_t row, const Equilibrium& result) const;

  /// With NaN for all but the starts.
  static Solutions unsolved(const GameInfo& info, const Tensor& starts, int64_t samples);
  static Solutions from_tensors(const NamedTensors& tensors);
  NamedTensors to_tensors() const;
  static Solutions join(const std::vector<Solutions>& parts);
};

}  // namespace emp
