#pragma once

/// An adaptive solver for two-point boundary value problems,
///
///     ẏ = F(t, y),   the first entries of y(0) given,   G(y(T)) = 0 for the others.
///
/// It is fourth-order Hermite-Simpson collocation with damped Newton steps, on a mesh that is
/// refined where the solution fails the equation between nodes (Kierzenka and Shampine, 2001).
/// No such test sees an event that lies wholly between its samples, so the first mesh must.

#include <cstdint>
#include <vector>

#include "core/matrix.hpp"
#include "emp/config/binder.hpp"

namespace emp {

class BoundaryValueProblem {
 public:
  virtual ~BoundaryValueProblem() = default;

  /// How many leading entries of y(0) are given. They keep the values of the first guess.
  virtual int num_given() const = 0;

  /// For each entry of y, a size below which its errors count as absolute ones.
  virtual Eigen::ArrayXd units(Eigen::Index size) const { return Eigen::ArrayXd::Ones(size); }
  /// Writes F and, unless it is null, ∂F/∂y.
  virtual void rates(double time, const Eigen::VectorXd& y, Eigen::VectorXd& rates,
                     RowMatrix* jacobian) = 0;

  /// Writes G and, unless it is null, ∂G/∂y.
  virtual void end_conditions(const Eigen::VectorXd& y, Eigen::VectorXd& residual,
                              RowMatrix* jacobian) = 0;
};

/// A piecewise cubic, by its values and rates at the nodes of a mesh.
struct Spline {
  std::vector<double> times;
  std::vector<Eigen::VectorXd> values;
  std::vector<Eigen::VectorXd> rates;

  int intervals() const { return static_cast<int>(times.size()) - 1; }
  double length(int interval) const { return times[interval + 1] - times[interval]; }

  /// At the share `s` of an interval.
  Eigen::VectorXd value(int interval, double s) const;
  Eigen::VectorXd rate(int interval, double s) const;

  Eigen::VectorXd operator()(double time) const;

  /// The same curve, with each interval cut into that many equal pieces.
  Spline split(const std::vector<int>& pieces) const;
};

struct CollocationOptions {
  /// Of each interval's error in y, relative to that entry's unit plus its span.
  double tolerance = 1e-4;
  int max_nodes = 1500;
  int max_iterations = 30;  ///< Newton steps on one mesh.

  void parameters(const Binder& bind);
};

enum class CollocationStatus : std::uint8_t { converged, diverged, mesh_limit };

/// Improves `solution` in place. Its rates need not be set.
CollocationStatus collocate(BoundaryValueProblem& problem, const CollocationOptions& options,
                            Spline& solution);

}  // namespace emp
