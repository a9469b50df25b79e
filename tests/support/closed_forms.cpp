#include "support/closed_forms.hpp"

#include <cmath>

#include <ATen/TensorOperators.h>

namespace emp::zero_sum {
namespace {

ClosedForm lake(double r0, double theta0, double mu) {
  const double q0 = std::sqrt(r0 * r0 - mu * mu);
  const auto state = [=](double t) {
    const double q = q0 + mu * t;
    return std::vector{std::hypot(mu, q),
                       theta0 - std::copysign(t - std::atan(q / mu) + std::atan(q0 / mu), theta0)};
  };
  const double final_time = (std::sqrt(1 - mu * mu) - q0) / mu;
  return {final_time, std::abs(state(final_time)[1]), state};
}

ClosedForm rocket(const std::vector<double>& s) {
  const auto reach = [](double t) { return 0.3 - 0.5 * t + t * t / 2; };
  const auto is_free = [&](double t) {
    return std::hypot(s[0] - s[2] * t, s[1] - s[3] * t) > reach(t);
  };
  double end = 0;
  for (int halving = 0; halving < 42; ++halving) {
    while (is_free(end + std::ldexp(1e-3, -halving))) end += std::ldexp(1e-3, -halving);
  }
  const double kx = (s[0] - s[2] * end) / reach(end);
  const double ky = (s[1] - s[3] * end) / reach(end);
  return {end, end, [=](double t) {
            const double lead = 0.5 * t - t * t / 2;
            return std::vector{s[0] - s[2] * t + lead * kx, s[1] - s[3] * t + lead * ky,
                               s[2] + t * kx, s[3] + t * ky};
          }};
}

ClosedForm guarding(double x, double z, double h) {
  const double a = std::sqrt(0.25 - x * x);
  return {(z - a) / (4 * a), (z - a) / 2 - h,
          [=](double t) { return std::vector{x, z - 4 * a * t, h - 2 * a * t}; }};
}

}  // namespace

ClosedForm closed_form(const std::string& game, const std::vector<double>& start, double speed) {
  if (game == "lady_in_the_lake") return lake(start[0], start[1], speed);
  if (game == "isotropic_rocket") return rocket(start);
  if (game == "guarding_a_line") return guarding(start[0], start[1], start[2]);
  return {start[0], 2 * start[0],
          [=](double t) { return std::vector{start[0] - t, start[1] + 2 * t / 3}; }};
}

testing::AssertionResult matches(const GameInfo& info, const Path& path, const ClosedForm& exact,
                                 double tolerance) {
  if (!path.has_converged()) return testing::AssertionFailure() << name_of(path.status);
  std::vector<std::vector<double>> states;
  states.reserve(path_samples);
  for (int k = 0; k < path_samples; ++k)
    states.push_back(exact.state(exact.final_time * k / (path_samples - 1)));
  const auto path_error =
      (path.points.narrow(1, 0, info.size()) - embed(info, stack_points(states)))
          .norm(2, 1)
          .max()
          .item<double>();
  const double time_error = std::abs(path.final_time - exact.final_time);
  const double payoff_error = std::abs(path.payoff - exact.payoff);
  return testing::AssertionResult(std::max({path_error, time_error, payoff_error}) <= tolerance)
         << "errors: path " << path_error << ", final time " << time_error << ", payoff "
         << payoff_error;
}

Experiment test_experiment(const std::string& name, const Overrides& overrides) {
  return Experiment::from(test_config(name, overrides));
}

Learned solve(const Experiment& experiment) {
  Checkpoint none;
  const Tensor starts = embed(experiment.game->info(), experiment.starts());
  return experiment.learning.learn(
      {*experiment.game, starts, false, static_cast<uint64_t>(experiment.seed)}, none);
}

}  // namespace emp::zero_sum
