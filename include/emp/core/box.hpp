#pragma once

#include <vector>

#include "emp/core/random.hpp"

namespace emp {

/// A closed interval for each coordinate.
struct Box {
  std::vector<double> lower;
  std::vector<double> upper;

  int size() const { return static_cast<int>(lower.size()); }
  double width(int i) const { return upper[i] - lower[i]; }
  double centre(int i) const { return (lower[i] + upper[i]) / 2; }

  /// Point number `index` of a uniform sample.
  std::vector<double> sample(const RandomStream& random, int64_t index) const {
    std::vector<double> point(size());
    for (int i = 0; i < size(); ++i) {
      point[i] = random.uniform(index * size() + i, lower[i], upper[i]);
    }
    return point;
  }
};

}  // namespace emp
