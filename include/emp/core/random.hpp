#pragma once

#include "emp/core/portable.hpp"

namespace emp {

/// What random numbers are drawn for. No two purposes share numbers, whatever the seed.
enum class Purpose : std::uint8_t {
  test,
  validation,
  weights,
  rollouts,
  batches,
  checks,
  noise,
  calibration,
  certification,
  exploration,
  supervision,
  restarts,
  tuning
};

/// A counter-based stream: number i depends only on the key and on i. It is therefore the same on
/// every platform, device and thread count, and has no state to save.
class RandomStream {
 public:
  EMP_HD explicit RandomStream(Purpose purpose, uint64_t seed = 0)
      : key_(mix(mix(static_cast<uint64_t>(purpose), 0), seed)) {}

  /// An independent stream, one for each label.
  EMP_HD RandomStream fork(uint64_t label) const {
    RandomStream child = *this;
    child.key_ = mix(~key_, label);
    return child;
  }

  /// Uniform on [0, 1).
  EMP_HD double uniform(uint64_t index) const {
    return static_cast<double>(mix(key_, index) >> 11U) * 0x1p-53;
  }
  EMP_HD double uniform(uint64_t index, double lower, double upper) const {
    return lower + (upper - lower) * uniform(index);
  }

 private:
  /// Output `index` of SplitMix64 (Steele, Lea and Flood, 2014) from the state `key`.
  EMP_HD static uint64_t mix(uint64_t key, uint64_t index) {
    uint64_t z = key + (index + 1) * 0x9e3779b97f4a7c15ULL;
    z = (z ^ (z >> 30U)) * 0xbf58476d1ce4e5b9ULL;
    z = (z ^ (z >> 27U)) * 0x94d049bb133111ebULL;
    return z ^ (z >> 31U);
  }

  uint64_t key_;
};

}  // namespace emp
