#include "solvers/free_time/bvp.hpp"

#include <ATen/TensorOperators.h>

#include "core/progress.hpp"
#include "solvers/free_time/guess.hpp"

namespace emp::zero_sum {
namespace {

constexpr int first_intervals = 16;

/// y = (s, λ, log t_f). The mesh stops at `last_share`, and one Euler step goes the rest of the
/// way.
class FreeTimeSystem final : public BoundaryValueProblem {
 public:
  explicit FreeTimeSystem(const Game& game)
      : game_(game),
        n_(game.info().size()),
        controls_(game.info().num_controls(), 1 + 2 * n_),
        field_(2 * n_ + 2, 1 + 2 * n_),
        ends_(n_ + 2, 1 + 2 * n_) {}

  int num_given() const override { return n_; }

  void rates(double /*time*/, const Eigen::VectorXd& y, Eigen::VectorXd& rates,
             RowMatrix* jacobian) override {
    game_.run({}, SaddleControls{{y.data()}, {controls_.data()}});
    game_.run({}, PontryaginField{{y.data()}, {controls_.data()}, {field_.data()}});
    const int size = 2 * n_;
    const double final_time = std::exp(y[size]);
    rates.setZero(size + 1);
    rates.head(size) = final_time * field_.col(0).head(size);
    if (jacobian == nullptr) return;
    jacobian->setZero(size + 1, size + 1);
    jacobian->topLeftCorner(size, size) = final_time * field_.topRightCorner(size, size);
    jacobian->col(size) = rates;
  }

  void end_conditions(const Eigen::VectorXd& y, Eigen::VectorXd& residual,
                      RowMatrix* jacobian) override {
    const int size = 2 * n_;
    Eigen::VectorXd slope;
    RowMatrix step;
    rates(last_share, y, slope, &step);
    const Eigen::VectorXd end = y + (1 - last_share) * slope;
    game_.run({}, EndConditions{{end.data()}, false, {ends_.data()}});
    // The n conditions on the costate have rank n - 1, so H = 0 replaces the emptiest.
    if (jacobian != nullptr) ends_.row(0).segment(1, n_).cwiseAbs().maxCoeff(&replaced_);
    residual = ends_.col(0).head(n_ + 1);
    residual[1 + replaced_] = field_(size, 0);
    if (jacobian == nullptr) return;
    step *= 1 - last_share;
    step.diagonal().array() += 1;
    *jacobian = ends_.topRightCorner(n_ + 1, size) * step.topRows(size);
    jacobian->row(1 + replaced_) << field_.row(size).tail(size), 0;
  }

 private:
  const Game& game_;
  int n_;
  RowMatrix controls_, field_, ends_;
  Eigen::Index replaced_ = 0;
};

Spline to_spline(const Guess& guess) {
  const auto vector = [](const Tensor& point) {
    return Eigen::VectorXd::Map(point.data_ptr<double>(), point.size(0));
  };
  Spline spline;
  for (int k = 0; k <= first_intervals; ++k) {
    const double share = last_share * k / first_intervals;
    spline.times.push_back(share);
    spline.values.emplace_back(guess.first.size(0) + 1)
        << (1 - share) * vector(guess.first) + share * vector(guess.last),
        std::log(guess.final_time);
  }
  return spline;
}

Path solve_from(const Game& game, const CollocationOptions& options, const Guess& guess) {
  FreeTimeSystem system(game);
  Spline spline = to_spline(guess);
  if (collocate(system, options, spline) != CollocationStatus::converged)
    return {.status = PathStatus::diverged};
  const int size = 2 * game.info().size();
  return examine(game, exact_controls(game), std::exp(spline.values[0][size]),
                 [&](const Tensor& shares) {
                   Tensor points = empty_as(shares, {shares.size(0), size});
                   for (int64_t k = 0; k < shares.size(0); ++k) {
                     Eigen::VectorXd::Map(rows_of<double>(points)[k], size) =
                         spline(shares.data_ptr<double>()[k]).head(size);
                   }
                   return points;
                 });
}

}  // namespace

void BvpSettings::parameters(const Binder& bind) {
  collocation.parameters(bind);
  bind("attempts", attempts, {1, 1000}, "The number of guesses that are tried for a start.");
}

Path solve_bvp(const Game& game, const BvpSettings& settings, const Tensor& start) {
  return first_to_converge(settings.attempts, [&](int attempt) {
    return solve_from(game, settings.collocation, make_guess(game, start, false, attempt));
  });
}

std::vector<Path> solve_bvps(const Game& game, const BvpSettings& settings, const Tensor& starts) {
  Progress progress("ground truth", starts.size(0));
  std::vector<Path> paths(starts.size(0));
  parallel_jobs(starts.size(0), [&](int64_t i) {
    paths[i] = solve_bvp(game, settings, starts[i]);
    progress.advance();
  });
  return paths;
}

}  // namespace emp::zero_sum
