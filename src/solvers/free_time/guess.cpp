#include "emp/solvers/free_time/guess.hpp"

#include <array>

#include <ATen/TensorOperators.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/logspace.h>

#include "emp/games/batched.hpp"

namespace emp::zero_sum {
namespace {

struct End {
  double remaining;
  Tensor normal;
  Tensor payoff_gradient;
};

End end_at(const Game& game, const Tensor& state, bool uses_surrogate) {
  const Tensor jets = ends(game, as_points(state.unsqueeze(0)), uses_surrogate)[0];
  const Tensor gradients = jets.narrow(1, 1, state.size(0));
  return {jets[0][0].item<double>(), gradients[0], gradients[-1]};
}

}  // namespace

Guess make_guess(const Game& game, const Tensor& start, bool uses_surrogate, int attempt,
                 const RandomStream& random) {
  const int64_t n = start.size(0);
  Tensor state = start;
  End end = end_at(game, state, uses_surrogate);
  const double distance = end.remaining;
  for (int step = 0; step < 20 && std::abs(end.remaining) > 1e-10; ++step) {
    state = state - end.remaining * end.normal / end.normal.square().sum();
    end = end_at(game, state, uses_surrogate);
  }

  // λ = ∇Φ + ν∇ψ, with the first ν at which H falls through zero, or else with ν = 1.
  constexpr int64_t sizes = 161;
  const Tensor magnitudes = at::logspace(-2, 2, sizes, 10, at::kDouble);
  const Tensor multipliers = at::cat({-magnitudes.flip(0), magnitudes}).unsqueeze(1);
  const Tensor points =
      at::cat({state.expand({2 * sizes, n}), end.payoff_gradient + multipliers * end.normal}, 1);
  const Tensor rates = values_of(field(game, points, saddle_controls(game, points)));
  const Tensor is_positive = rates.select(1, 2 * n) > 0;
  const Tensor falls = (is_positive.slice(0, 0, -1) & ~is_positive.slice(0, 1)).nonzero();
  const bool has_root = falls.size(0) > 0;
  const int64_t row = has_root ? falls[0].item<int64_t>() + 1 : sizes + sizes / 2;

  const double closing = -end.normal.dot(rates[row].narrow(0, 0, n)).item<double>();
  constexpr std::array stretches{1.0, 2.0, 0.5, 4.0, 0.25};
  Guess guess{.last = points[row].clone(),
              .final_time = (has_root && closing > 0 ? distance / closing : distance) *
                            stretches.at(attempt % stretches.size())};
  const Tensor costate = guess.last.narrow(0, n, n);
  if (attempt >= std::ssize(stretches)) {
    const Tensor noise = sample_box(Box::cube(n + 1, -0.87, 0.87), random.fork(attempt), 1)[0];
    guess.final_time *= std::exp(noise[0].item<double>());
    costate.add_(noise.slice(0, 1) * costate.square().mean().sqrt());
  }
  guess.first = at::cat({start, costate - guess.final_time * rates[row].narrow(0, n, n)});
  return guess;
}

}  // namespace emp::zero_sum
