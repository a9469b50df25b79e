#pragma once

#include "core/matrix.hpp"
#include "core/progress.hpp"
#include "emp/solvers/solutions.hpp"

namespace emp {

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

/// A solver that takes one start at a time, on any number of threads.
class StartSolver {
 public:
  virtual ~StartSolver() = default;

  virtual Equilibrium solve(const Eigen::VectorXd& start) const = 0;

  /// The same, only as exactly as a network could learn it, and so sooner.
  virtual Equilibrium sketch(const Eigen::VectorXd& start) const { return solve(start); }

  /// The equilibrium near one play, which has a row of controls for each of its equal periods.
  virtual Equilibrium polish(const Eigen::VectorXd& /*start*/, const RowMatrix& /*controls*/,
                             int /*substeps*/) const {
    return {};
  }

  /// The number of intervals between sample times.
  virtual int sample_periods() const = 0;
};

enum class Accuracy : std::uint8_t { full, sketch };

/// Solves each of `starts` [N, x] in parallel, and calls `on_each` with each result.
Solutions solve_each(const GameInfo& info, const StartSolver& solver, const Tensor& starts,
                     const std::function<void(const Equilibrium&)>& on_each,
                     Accuracy accuracy = Accuracy::full);
/// The same, and shows the progress.
Solutions solve_starts(const GameInfo& info, const StartSolver& solver, const Tensor& starts);

}  // namespace emp
