#pragma once

#include "games/zero_sum/batched.hpp"

namespace emp::zero_sum {

/// A straight line in (s, λ), on the CPU.
struct Guess {
  Tensor first;  ///< [2n]
  Tensor last;
  double final_time = 0;
};

/// A guess that knows nothing of the solution. It runs from `start` [n] to a point of the terminal
/// set, and ends with a costate that meets the end conditions there. Even attempts take the nearest
/// point, and odd ones allow for the start's drift. Later attempts vary the final time, and from
/// the eleventh on the costate too.
Guess make_guess(const Game& game, const Tensor& start, bool uses_surrogate = false,
                 int attempt = 0, const RandomStream& random = RandomStream(Purpose::restarts));

}  // namespace emp::zero_sum
