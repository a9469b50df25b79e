#include "sim/zero_sum/play.hpp"

#include <utility>

#include <ATen/TensorOperators.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/stack.h>
#include <ATen/ops/where.h>

#include "emp/games/batched.hpp"

namespace emp::zero_sum {

void Timing::parameters(const Binder& bind) {
  constexpr double max_periods = 1e5;
  bind("period", period, positive, "The time for which a control is held.");
  bind("time_limit", time_limit, positive,
       "The time at which a play that has not ended is stopped.");
  if (time_limit / period > max_periods)
    bind.refuse("period", "cuts the time limit into more than 100,000 steps");
}

Plays play(const Game& game, const std::array<Strategy, two_players>& seats, const Tensor& starts,
           const Timing& timing) {
  const c10::NoGradGuard no_autograd;
  const int n = game.info().size();
  const Tensor is_first_players = owned_controls(game.info(), 0);
  std::vector<Tensor> positions{as_positions(starts)};
  std::vector<Tensor> controls;
  const auto has_ended = [&] { return positions.back().select(1, n + position::has_ended) != 0; };
  for (int k = count_pieces(timing.time_limit, timing.period);
       k > 0 && !has_ended().all().item<bool>(); --k) {
    const Tensor states = positions.back().narrow(1, 0, n);
    controls.push_back(at::where(is_first_players, seats[0](states), seats[1](states)));
    positions.push_back(moves(game, positions.back(), controls.back(), timing.period));
  }
  const Tensor payoffs = values_of(ends(game, as_points(positions.back().narrow(1, 0, n))));
  return {at::stack(positions), at::stack(controls),
          payoffs.select(1, -1) + positions.back().select(1, n + position::cost), has_ended()};
}

Strategy follow_value(const Game& game, std::function<Tensor(const Tensor&)> value) {
  return [&game, value = std::move(value)](const Tensor& states) {
    return values_of(saddle_controls(game, at::cat({states, value(states).slice(1, 1)}, 1)));
  };
}

}  // namespace emp::zero_sum
