#pragma once

/// What the classical solvers give, for one start and for many.

#include <array>
#include <functional>
#include <string_view>

#include "emp/core/matrix.hpp"
#include "emp/core/progress.hpp"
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

/// The matrices have a row for each sample time, from 0 to the horizon. They are empty on failure.
struct Equilibrium {
  SolverStatus status = SolverStatus::diverged;
  RowMatrix states;
  RowMatrix controls;
  RowMatrix costs_to_go;  ///< A column for each player. The first row holds the game's values.
  double least_gap = 0;

  bool has_converged() const { return status == SolverStatus::converged; }
  /// Infinite on failure.
  double summed_value() const;
  /// Becomes `other` if that has a lower summed value, or is a failure that got further.
  void keep_better(Equilibrium other);
};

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

  /// With NaN for all but the starts.
  static Solutions unsolved(const GameInfo& info, const Tensor& starts, int64_t samples);
  static Solutions from_tensors(const NamedTensors& tensors);
  NamedTensors to_tensors() const;
  static Solutions join(const std::vector<Solutions>& parts);
};

/// A solver that takes one start at a time, on any number of threads.
class StartSolver {
 public:
  virtual ~StartSolver() = default;

  virtual Equilibrium solve(const Eigen::VectorXd& start) const = 0;
  /// The number of intervals between sample times.
  virtual int sample_periods() const = 0;
};

/// Solves each of `starts` [N, x] in parallel, and calls `on_each` with each result.
Solutions solve_each(const GameInfo& info, const StartSolver& solver, const Tensor& starts,
                     const std::function<void(const Equilibrium&)>& on_each);
/// The same, and shows the progress.
Solutions solve_starts(const GameInfo& info, const StartSolver& solver, const Tensor& starts);

}  // namespace emp
