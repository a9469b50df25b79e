#include "learners/saldg/conditions.hpp"

#include <ATen/TensorOperators.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/constant_pad_nd.h>

namespace emp::zero_sum {

Tensor PontryaginConditions::jets(const Tensor& points) const {
  const int n = game.info().size();
  const Tensor way = points.slice(0, 0, -1);
  const Tensor end = ends(game, points.slice(0, -1), settings.uses_surrogate()).slice(1, 0, -1);
  return at::cat(
      {-field(game, way, law(way)).slice(1, 0, -1), at::constant_pad_nd(end, {0, 0, 0, n})});
}

Tensor PontryaginConditions::rate_terms(const Tensor& rates) {
  return at::constant_pad_nd(rates.slice(0, 0, -1), {0, 1, 0, 1});
}

Tensor PontryaginConditions::slope(const Guess& guess) const {
  return (guess.last - guess.first) * (span(guess.final_time) / guess.final_time);
}

Path PontryaginConditions::accept(double residual, double final_time,
                                  const std::function<Tensor(const Tensor&)>& curve) const {
  const double end = final_time / span(final_time);
  if (!std::isfinite(residual) || end > 1) return {.status = PathStatus::diverged};
  Path path =
      examine(game, law, final_time, [&](const Tensor& shares) { return curve(shares * end); });
  path.residual = residual;
  if (residual > settings.tolerance) path.status = PathStatus::diverged;
  return path;
}

}  // namespace emp::zero_sum
