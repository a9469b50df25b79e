#include "solvers/collocation.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "solvers/staircase.hpp"

namespace emp {
namespace {

constexpr int max_refinements = 12;
constexpr int max_pieces = 4;
constexpr double least_damping = 1.0 / 256;

/// What each entry of y is measured against.
Eigen::ArrayXd scales_of(const BoundaryValueProblem& problem, const Spline& spline) {
  Eigen::ArrayXd lowest = spline.values.front();
  Eigen::ArrayXd highest = lowest;
  for (const Eigen::VectorXd& value : spline.values) {
    lowest = lowest.min(value.array());
    highest = highest.max(value.array());
  }
  return problem.units(lowest.size()) + highest - lowest;
}

/// Newton's method for the collocation equations on a fixed mesh.
class MeshSolver {
 public:
  MeshSolver(BoundaryValueProblem& problem, const CollocationOptions& options)
      : problem_(problem), options_(options) {}

  bool solve(Spline& spline) {
    const Eigen::ArrayXd scales = scales_of(problem_, spline);
    const auto size_of = [&](const Eigen::MatrixXd& step) {
      return (step.array().colwise() / scales).matrix().norm() / std::sqrt(step.cols());
    };
    Eigen::MatrixXd step;
    bool is_fresh = false;
    for (int iteration = 0; iteration < options_.max_iterations; ++iteration) {
      is_fresh = step.size() == 0;
      if (is_fresh) step = linear_.solve(residuals(spline, true));
      const double size = size_of(step);
      if (!std::isfinite(size)) return false;

      // Deuflhard's test: the step that would follow, on the same Jacobian, must be shorter.
      for (double damping = 1;; damping /= 2) {
        Spline trial = moved(spline, step, damping);
        Eigen::MatrixXd next_step = linear_.solve(residuals(trial, false));
        const double next_size = size_of(next_step);
        const bool is_solved = next_size < options_.tolerance / 10;
        if (is_solved || next_size < (1 - damping / 4) * size ||
            (damping <= least_damping && is_fresh)) {
          spline = std::move(trial);
          if (is_solved) return true;
          // Jacobians are most of the cost, so one is kept while it gives fast convergence.
          step = next_size < size / 8 ? std::move(next_step) : Eigen::MatrixXd();
          break;
        }
        if (!is_fresh) {
          step.resize(0, 0);
          break;
        }
      }
    }
    return false;
  }

 private:
  static Spline moved(Spline spline, const Eigen::MatrixXd& step, double damping) {
    for (int k = 0; k <= spline.intervals(); ++k) spline.values[k] -= damping * step.col(k);
    return spline;
  }

  /// Updates the spline's rates, and with `factorises` the linear solver too.
  Eigen::MatrixXd residuals(Spline& spline, bool factorises) {
    const auto wanted = [&](RowMatrix& jacobian) { return factorises ? &jacobian : nullptr; };
    const Eigen::Index size = spline.values.front().size();
    Eigen::MatrixXd result = Eigen::MatrixXd::Zero(size, spline.intervals() + 1);
    if (factorises) linear_.start(static_cast<int>(size), problem_.num_given());

    problem_.rates(spline.times[0], spline.values[0], spline.rates[0], wanted(left_));
    for (int k = 0; k < spline.intervals(); ++k) {
      const double h = spline.length(k);
      problem_.rates(spline.times[k + 1], spline.values[k + 1], spline.rates[k + 1],
                     wanted(right_));
      problem_.rates(spline.times[k] + h / 2, spline.value(k, 0.5), rates_, wanted(middle_));
      result.col(k) = spline.values[k + 1] - spline.values[k] -
                      h / 6 * (spline.rates[k] + 4 * rates_ + spline.rates[k + 1]);
      if (!factorises) continue;
      differentiate_interval(-1, h, left_, by_left_);
      differentiate_interval(1, h, right_, by_right_);
      linear_.add_interval(by_left_, by_right_);
      left_.swap(right_);
    }

    Eigen::VectorXd end;
    problem_.end_conditions(spline.values.back(), end, wanted(right_));
    result.rightCols<1>().head(end.size()) = end;
    if (factorises) linear_.close(right_);
    return result;
  }

  /// The derivative of an interval's residual by its left (side -1) or right (side 1) node.
  void differentiate_interval(double side, double h, const RowMatrix& at_node,
                              RowMatrix& result) const {
    result = -h / 6 * (at_node + 2 * middle_);
    result.diagonal().array() += side;
    // A game's Jacobian is mostly zeros, which a dense product would not skip.
    for (Eigen::Index i = 0; i < middle_.rows(); ++i) {
      for (Eigen::Index j = 0; j < middle_.cols(); ++j) {
        if (middle_(i, j) != 0) result.row(i) += side * h * h / 12 * middle_(i, j) * at_node.row(j);
      }
    }
  }

  BoundaryValueProblem& problem_;
  const CollocationOptions& options_;
  StaircaseSolver linear_;
  Eigen::VectorXd rates_;
  RowMatrix left_, middle_, right_, by_left_, by_right_;
};

/// How many pieces each interval needs, judged by the equation's defect at its Lobatto points.
std::vector<int> pieces_needed(BoundaryValueProblem& problem, const Spline& spline,
                               double tolerance) {
  const double offset = std::sqrt(3.0 / 7) / 2;
  const Eigen::ArrayXd scales = scales_of(problem, spline);
  std::vector<int> pieces;
  Eigen::VectorXd rates;
  for (int k = 0; k < spline.intervals(); ++k) {
    double error = 0;
    for (const double s : {0.5 - offset, 0.5 + offset}) {
      problem.rates(spline.times[k] + s * spline.length(k), spline.value(k, s), rates, nullptr);
      error += spline.length(k) / 2 *
               ((rates - spline.rate(k, s)).array().abs() / scales).maxCoeff<Eigen::PropagateNaN>();
    }
    // The error falls as h⁴ where the solution is smooth, and as h² where a control saturates.
    const double needed = error <= tolerance ? 1 : std::ceil(1.2 * std::cbrt(error / tolerance));
    pieces.push_back(needed < max_pieces ? static_cast<int>(needed) : max_pieces);
  }
  return pieces;
}

}  // namespace

void CollocationOptions::parameters(const Binder& bind) {
  bind("tolerance", tolerance, {1e-12, 1e-1}, "The collocation's relative error in each interval.");
  bind("max_nodes", max_nodes, {10, 1e6}, "The most nodes that its mesh may have.");
  bind("max_iterations", max_iterations, {1, 1e4}, "The most Newton steps on one mesh.");
}

CollocationStatus collocate(BoundaryValueProblem& problem, const CollocationOptions& options,
                            Spline& solution) {
  solution.rates.resize(solution.times.size());
  MeshSolver solver(problem, options);
  for (int refinement = 0; refinement < max_refinements; ++refinement) {
    if (!solver.solve(solution)) return CollocationStatus::diverged;
    const std::vector<int> pieces = pieces_needed(problem, solution, options.tolerance);
    const int intervals = std::reduce(pieces.begin(), pieces.end());
    if (intervals == solution.intervals()) return CollocationStatus::converged;
    if (intervals >= options.max_nodes) break;
    solution = solution.split(pieces);
  }
  return CollocationStatus::mesh_limit;
}

}  // namespace emp
