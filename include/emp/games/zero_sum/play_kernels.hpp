#pragma once

/// The answers to the queries about play, for one row.

#include "emp/games/zero_sum/pontryagin_kernels.hpp"

namespace emp::zero_sum::detail {

/// A state, with the running cost that was paid to reach it.
template <class G>
struct Reached {
  Vec<Plain<double>, Embedded<G>::size> state;
  Plain<double> cost;
};

template <class G>
EMP_HD Reached<G> runge_kutta_step(const Embedded<G>& game, const double* state,
                                   const double* controls, double seconds) {
  constexpr int n = Embedded<G>::size;
  using D = Plain<double>;
  const auto u = as_constants<D, num_controls<G>>(controls);
  const auto start = as_constants<D, n>(state);
  Reached<G> end{start, 0};
  auto probe = start;
  for (int stage = 0; stage < 4; ++stage) {
    const double weight = seconds / (stage == 0 || stage == 3 ? 6 : 3);
    const auto rates = game.dynamics(D(0), probe, u);
    end.cost += game.running_cost(0, D(0), probe, u) * weight;
    for (int i = 0; i < n; ++i) {
      end.state[i] += rates[i] * weight;
      probe[i] = start[i] + rates[i] * (stage == 2 ? seconds : seconds / 2);
    }
  }
  return end;
}

template <class G>
EMP_HD void answer(const ModelOf<G>& model, const PlayStep& query, int64_t row) {
  constexpr int n = Embedded<G>::size;
  constexpr int bisections = 36;
  const double* now = query.positions[row];
  const auto reach = [&](double seconds) {
    return runge_kutta_step(model.game, now, query.controls[row], seconds);
  };

  const bool had_ended = now[n + position::has_ended] != 0;
  double seconds = had_ended ? 0 : query.seconds;
  Reached<G> end = reach(seconds);
  const bool has_ended = had_ended || model.game.remaining(end.state) <= 0;
  if (has_ended && !had_ended) {
    double step = seconds;
    for (int i = 0; i < bisections; ++i) {
      step /= 2;
      if (model.game.remaining(reach(seconds - step).state) <= 0) seconds -= step;
    }
    end = reach(seconds);
  }

  double* next = query.next_positions[row];
  for (int i = 0; i < n; ++i) next[i] = end.state[i].value;
  next[n + position::time] = now[n + position::time] + seconds;
  next[n + position::cost] = now[n + position::cost] + end.cost.value;
  next[n + position::has_ended] = has_ended;
}

template <class G>
EMP_HD void answer(const ModelOf<G>& model, const Rewards& query, int64_t row) {
  constexpr int n = Embedded<G>::size;
  const double* before = query.positions[row];
  const double* after = query.next_positions[row];
  double* rewards = query.rewards[row];

  if constexpr (HasHeuristic<G>) {
    if (query.is_heuristic) {
      const bool has_ended = after[n + position::has_ended] != 0;
      const RewardParts parts = model.game.game.heuristic_rewards(
          Transition<G>{Embedded<G>::own_numbers(before), Embedded<G>::own_numbers(after),
                        as_constants<double, num_controls<G>>(query.controls[row]),
                        after[n + position::time] - before[n + position::time], has_ended,
                        !has_ended && after[n + position::time] >= query.time_limit});
      for (int player = 0; player < two_players; ++player) {
        rewards[player] = query.shaping_share * parts.shaping[player] +
                          (1 - query.shaping_share) * parts.terminal[player];
      }
      return;
    }
  }
  const auto total = [&](const double* at) {
    return at[n + position::cost] +
           model.game.payoff(as_constants<Plain<double>, n>(at), /*uses_surrogate=*/true).value;
  };
  rewards[1] = total(after) - total(before);
  rewards[0] = -rewards[1];
}

}  // namespace emp::zero_sum::detail
