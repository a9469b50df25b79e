#pragma once

#include <array>
#include <functional>

#include "games/zero_sum/batched.hpp"

namespace emp::zero_sum {

/// What a player would do in each seat: [N, u] from states [N, n], as doubles on the CPU.
using Strategy = std::function<Tensor(const Tensor& states)>;

struct Timing {
  double period = 0.05;    ///< Controls are held for this long.
  double time_limit = 10;  ///< Play that has not ended by then is stopped.

  void parameters(const Binder& bind);
};

/// N plays over K periods. One that has ended stays where it is.
struct Plays {
  Tensor positions;  ///< [K + 1, N, n + 3]
  Tensor controls;   ///< [K, N, u]
  Tensor payoffs;    ///< With the running cost, where play ended or was stopped: [N].
  Tensor has_ended;  ///< [N]
};

Plays play(const Game& game, const std::array<Strategy, two_players>& seats, const Tensor& starts,
           const Timing& timing);

/// The saddle's controls for the gradient of a value function, which gives [N, 1 + n] from states.
Strategy follow_value(const Game& game, std::function<Tensor(const Tensor&)> value);

}  // namespace emp::zero_sum
