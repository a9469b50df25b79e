#pragma once

#include "runtime/facts.hpp"
#include "runtime/scratch.hpp"

namespace emp::runtime {

/// A feedback law for all players. Any number of threads may call it.
class Law {
 public:
  /// Writes a row of joint controls for each row of `states`. With `recedes` it plays as if a whole
  /// horizon lay ahead.
  virtual void play(double time, int rows, const double* states, bool recedes, double* controls,
                    Scratch scratch) const = 0;

  /// Of the scratch that it needs.
  virtual int64_t bytes() const = 0;

 protected:
  ~Law() = default;
};

}  // namespace emp::runtime
