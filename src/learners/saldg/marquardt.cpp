#include "learners/saldg/marquardt.hpp"

#include <map>
#include <optional>

#include <ATen/TensorOperators.h>
#include <ATen/ops/arange.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/eye.h>
#include <ATen/ops/geqrf.h>
#include <ATen/ops/linalg_cholesky_ex.h>
#include <ATen/ops/linalg_solve_triangular.h>
#include <boost/math/special_functions/legendre.hpp>

#include "core/progress.hpp"
#include "learners/saldg/curve.hpp"

namespace emp::zero_sum {
namespace {

/// A first step this short keeps to the guess's branch. With 1, some starts end on other extremals.
constexpr double first_damping = 1000;
constexpr double max_log_time_step = 0.3;

/// On [0, 1], with the end as one more node.
MarquardtFit::Quadrature gauss_legendre(int count, double end_weight, at::Device device) {
  std::map<double, double> roots_of_weights;
  for (const double zero : boost::math::legendre_p_zeros<double>(count)) {
    const double root =
        1 / (std::sqrt(1 - zero * zero) * std::abs(boost::math::legendre_p_prime(count, zero)));
    roots_of_weights.insert({{(1 - zero) / 2, root}, {(1 + zero) / 2, root}});
  }
  roots_of_weights[1] = std::sqrt(end_weight);
  std::vector<double> table;
  for (const auto& [node, root] : roots_of_weights) table.insert(table.end(), {node, root});
  const Tensor columns = to_tensor(table, {-1, 2}).to(device);
  return {columns.select(1, 0).contiguous(), columns.slice(1, 1).contiguous()};
}

}  // namespace

class MarquardtFit::Trial {
 public:
  Trial(const PontryaginConditions& conditions, const Quadrature& nodes, const Tensor& start,
        Tensor values)
      : parameters(std::move(values)),
        outer_size(Curve::outer_size(start.size(0), conditions.settings.width)),
        final_time(std::exp(parameters[outer_size - 1].item<double>())),
        conditions_(&conditions),
        nodes_(&nodes),
        start_(start),
        span_(conditions.span(final_time)),
        curve_(parameters, start, conditions.settings.width, times()),
        jets_(conditions.jets(curve_.points())),
        rate_terms_(PontryaginConditions::rate_terms(curve_.rates() / span_)) {
    residuals = (nodes.roots * (values_of(jets_) + rate_terms_)).flatten();
    loss = residuals.dot(residuals).item<double>();
  }

  /// The trial after `step` in the leading parameters, if it is better.
  std::optional<Trial> improved_by(const Tensor& step) const {
    if (!(std::abs(step[outer_size - 1].item<double>()) < max_log_time_step)) return std::nullopt;
    Tensor moved = parameters.clone();
    moved.narrow(0, 0, step.size(0)).sub_(step.flatten());
    Trial next(*conditions_, *nodes_, start_, std::move(moved));
    return next.loss < loss ? std::optional(std::move(next)) : std::nullopt;
  }

  Tensor jacobian(bool with_hidden_layers) const {
    const Tensor roots = nodes_->roots.unsqueeze(2);
    const Tensor by_points = roots * jets_.slice(2, 1);
    const Tensor by_rates =
        roots / span_ * at::eye(jets_.size(1), by_points.size(2), roots.options());
    by_rates[-1].zero_();
    Tensor by_log_time = -nodes_->roots * rate_terms_;
    if (conditions_->has_fixed_horizon())
      by_log_time.zero_()[-1].copy_(by_points[-1].mv(curve_.rates()[-1]) * (final_time / span_));
    std::vector parts{curve_.by_outer(by_points, by_rates), by_log_time.unsqueeze(2)};
    if (with_hidden_layers) parts.push_back(curve_.by_hidden(by_points, by_rates));
    return at::cat(parts, 2).flatten(0, 1);
  }

  Tensor parameters;
  int64_t outer_size;
  double final_time;
  Tensor residuals;
  double loss;

 private:
  Tensor times() const {
    if (!conditions_->has_fixed_horizon()) return nodes_->times;
    Tensor times = nodes_->times.clone();
    times[-1].fill_(final_time / span_);
    return times;
  }

  const PontryaginConditions* conditions_;
  const Quadrature* nodes_;
  Tensor start_;
  double span_;
  Curve curve_;
  Tensor jets_;
  Tensor rate_terms_;
};

namespace {

using Trial = MarquardtFit::Trial;

struct Damping {
  double size;
  double relief;  ///< It is divided by this after a success...
  double growth;  ///< ...and multiplied by this after a failure.
  double floor;
  int tries;

  /// Moves `trial` by the first `step(damping)` that improves it. False if none does.
  bool advance(Trial& trial, const std::function<Tensor(double)>& step) {
    for (int i = 0; i < tries; ++i, size *= growth) {
      if (std::optional<Trial> next = trial.improved_by(step(size))) {
        trial = *std::move(next);
        size = std::max(size / relief, floor);
        return true;
      }
    }
    return false;
  }
};

void descend(Trial& trial, double first) {
  constexpr int max_iterations = 60;
  constexpr int patience = 20;
  Damping damping{.size = first, .relief = 3, .growth = 4, .floor = 1e-15, .tries = 25};
  std::vector<double> losses;
  for (int iteration = 0; iteration < max_iterations && trial.loss > 1e-7; ++iteration) {
    losses.push_back(trial.loss);
    if (iteration >= patience && trial.loss > 0.9 * losses[iteration - patience]) return;
    const Tensor jacobian = trial.jacobian(true);
    const Tensor normal = jacobian.t().mm(jacobian);
    const Tensor gradient = jacobian.t().mv(trial.residuals).unsqueeze(1);
    const auto step = [&](double size) {
      const Tensor damped = normal.clone();
      damped.diagonal().add_(size);
      // Where the factorisation fails, the step is no good, and is rejected like any other.
      const Tensor factor = std::get<0>(at::linalg_cholesky_ex(damped));
      return at::linalg_solve_triangular(
          factor.mT(), at::linalg_solve_triangular(factor, gradient, /*upper=*/false),
          /*upper=*/true);
    };
    if (!damping.advance(trial, step)) return;
  }
}

void finish(Trial& trial) {
  constexpr int max_iterations = 12;
  Damping damping{.size = 1e-8, .relief = 100, .growth = 10, .floor = 1e-24, .tries = 12};
  const int64_t size = trial.outer_size;
  for (int iteration = 0; iteration < max_iterations && trial.loss > 1e-19; ++iteration) {
    // With the residuals as a last column, R holds Qᵀr too.
    const Tensor system = at::cat({trial.jacobian(false), trial.residuals.unsqueeze(1)}, 1);
    const auto step = [&](double damped) {
      const Tensor ridge = std::sqrt(damped) * at::eye(size, size + 1, system.options());
      const Tensor r = std::get<0>(at::geqrf(at::cat({system, ridge}))).narrow(0, 0, size);
      return at::linalg_solve_triangular(r.narrow(1, 0, size), r.narrow(1, size, 1),
                                         /*upper=*/true);
    };
    const double before = trial.loss;
    if (!damping.advance(trial, step) || (iteration > 2 && trial.loss > 0.9 * before)) return;
  }
}

}  // namespace

MarquardtFit::MarquardtFit(PontryaginConditions conditions, at::Device device)
    : conditions_(std::move(conditions)),
      nodes_(
          gauss_legendre(conditions_.settings.nodes, conditions_.settings.boundary_weight, device)),
      fresh_nodes_(gauss_legendre(2 * conditions_.settings.nodes + 5, 1, device)) {}

Path MarquardtFit::fit(const Tensor& start, const Tensor& parameters, double damping) const {
  const at::Device device = nodes_.times.device();
  const Tensor origin = start.to(device);
  Trial trial(conditions_, nodes_, origin, parameters.to(device));
  descend(trial, damping);
  finish(trial);
  Path path = conditions_.accept(Trial(conditions_, fresh_nodes_, origin, trial.parameters).loss,
                                 trial.final_time, [&](const Tensor& times) {
                                   return Curve(trial.parameters, origin,
                                                conditions_.settings.width, times.to(device))
                                       .points();
                                 });
  path.parameters = trial.parameters.cpu();
  return path;
}

Path MarquardtFit::solve(const Tensor& start, const RandomStream& random) const {
  const SaldgSettings& settings = conditions_.settings;
  return first_to_converge(settings.attempts, [&](int attempt) {
    const Guess guess =
        make_guess(conditions_.game, start, settings.uses_surrogate(), attempt, random);
    return fit(start,
               Curve::initial_parameters(guess.first, conditions_.slope(guess), guess.final_time,
                                         settings.width, random.fork(attempt).fork(0)),
               first_damping);
  });
}

Path MarquardtFit::polish(const Tensor& start, const Path& earlier) const {
  const Stopwatch stopwatch;
  Path path = fit(start, earlier.parameters, 1e-3);
  path.attempts = earlier.attempts;
  path.seconds = earlier.seconds + stopwatch.seconds();
  return path;
}

}  // namespace emp::zero_sum
