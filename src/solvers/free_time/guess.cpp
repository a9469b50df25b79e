#include "solvers/free_time/guess.hpp"

#include <array>
#include <optional>

#include <ATen/TensorOperators.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/constant_pad_nd.h>
#include <ATen/ops/logspace.h>

#include "emp/games/batched.hpp"

namespace emp::zero_sum {
namespace {

/// The times and multipliers that are tried: this many, from 0.01 to 100.
constexpr int64_t sizes_tried = 161;
Tensor tried_sizes() { return at::logspace(-2, 2, sizes_tried, 10, at::kDouble); }

/// States [N, n] with ψ [N, 1], ∇ψ and ∇Φ there.
struct EndStates {
  Tensor states;
  Tensor remaining;
  Tensor normals;
  Tensor payoff_gradients;

  /// `from`, moved along the normals by that much ψ.
  Tensor shifted(const Tensor& from, const Tensor& change) const {
    return from + change * normals / normals.square().sum(1, true);
  }
};

EndStates ends_at(const Game& game, const Tensor& states, bool uses_surrogate) {
  const Tensor jets = ends(game, as_points(states), uses_surrogate);
  const Tensor gradients = jets.narrow(2, 1, states.size(1));
  return {states, values_of(jets).narrow(1, 0, 1), gradients.select(1, 0), gradients.select(1, -1)};
}

/// The nearest points of the terminal set.
EndStates nearest_ends(const Game& game, const Tensor& states, bool uses_surrogate) {
  EndStates end = ends_at(game, states, uses_surrogate);
  for (int step = 0; step < 20 && (end.remaining.abs() > 1e-10).any().item<bool>(); ++step)
    end = ends_at(game, end.shifted(end.states, -end.remaining), uses_surrogate);
  return end;
}

/// f, -∂H/∂s, H and L under the saddle's controls.
Tensor rates_at(const Game& game, const Tensor& states, const Tensor& costates) {
  const Tensor points = at::cat({states.expand_as(costates), costates}, 1);
  return values_of(field(game, points, saddle_controls(game, points)));
}

struct Arrival {
  Tensor state;  ///< [1, n]
  double time;
};

/// The first time at which the play can reach the part of the terminal set that is nearest to where
/// the start drifts by then, by one step of the midpoint rule.
///
/// With inertia, the point that is nearest now misleads. The play may overshoot it and end on the
/// far side, or at first close in so slowly that the time to it is a hundred times too long.
std::optional<Arrival> first_arrival(const Game& game, const Tensor& start, bool uses_surrogate) {
  const int64_t n = start.size(1);
  const Tensor times = tried_sizes().unsqueeze(1);
  const Tensor centre = to_tensor(game.info().controls.centre_and_corners().front(), {1, -1, 1});
  const Tensor drift =
      values_of(field(game, as_points(start), at::constant_pad_nd(centre, {0, 2 * n})));
  const EndStates end = nearest_ends(game, start + times * drift.narrow(1, 0, n), uses_surrogate);

  const Tensor last = end.payoff_gradients + end.normals;
  const Tensor first = last - times * rates_at(game, end.states, last).narrow(1, n, n);
  const Tensor halfway = start + times / 2 * rates_at(game, start, first).narrow(1, 0, n);
  const Tensor reached =
      start + times * rates_at(game, halfway, (first + last) / 2).narrow(1, 0, n);
  const Tensor shortfall = (end.normals * (reached - end.states)).sum(1, true);
  const Tensor arrivals = (shortfall.flatten() <= 0).nonzero();
  if (arrivals.size(0) == 0) return std::nullopt;
  const auto row = arrivals[0].item<int64_t>();
  return Arrival{end.shifted(reached, -shortfall).narrow(0, row, 1), times[row].item<double>()};
}

}  // namespace

Guess make_guess(const Game& game, const Tensor& start, bool uses_surrogate, int attempt,
                 const RandomStream& random) {
  const int64_t n = start.size(0);
  const Tensor origin = start.unsqueeze(0);
  const std::optional<Arrival> arrival =
      attempt % 2 == 1 ? first_arrival(game, origin, uses_surrogate) : std::nullopt;
  const EndStates end = nearest_ends(game, arrival ? arrival->state : origin, uses_surrogate);

  // λ = ∇Φ + ν∇ψ, with the first ν at which H falls through zero, or else with ν = 1.
  const Tensor multipliers = at::cat({-tried_sizes().flip(0), tried_sizes()}).unsqueeze(1);
  const Tensor costates = end.payoff_gradients + multipliers * end.normals;
  const Tensor rates = rates_at(game, end.states, costates);
  const Tensor is_positive = rates.select(1, 2 * n) > 0;
  const Tensor falls = (is_positive.slice(0, 0, -1) & ~is_positive.slice(0, 1)).nonzero();
  const bool has_root = falls.size(0) > 0;
  const int64_t row = has_root ? falls[0].item<int64_t>() + 1 : sizes_tried + sizes_tried / 2;

  const auto distance = ends_at(game, origin, uses_surrogate).remaining.item<double>();
  const double closing = -end.normals[0].dot(rates[row].narrow(0, 0, n)).item<double>();
  const double straight_time = has_root && closing > 0 ? distance / closing : distance;
  constexpr std::array stretches{1.0, 2.0, 0.5, 4.0, 0.25};
  const int variation = attempt / 2;
  Guess guess{.last = at::cat({end.states[0], costates[row]}),
              .final_time = (arrival ? arrival->time : straight_time) *
                            stretches.at(variation % stretches.size())};
  const Tensor costate = guess.last.narrow(0, n, n);
  if (variation >= std::ssize(stretches)) {
    const Tensor noise = sample_box(Box::cube(n + 1, -0.87, 0.87), random.fork(attempt), 1)[0];
    guess.final_time *= std::exp(noise[0].item<double>());
    costate.add_(noise.slice(0, 1) * costate.square().mean().sqrt());
  }
  guess.first = at::cat({start, costate - guess.final_time * rates[row].narrow(0, n, n)});
  return guess;
}

}  // namespace emp::zero_sum
