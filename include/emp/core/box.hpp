#pragma once

#include <vector>

#include "emp/core/random.hpp"

namespace emp {

/// A closed interval for each coordinate.
struct Box {
  std::vector<double> lower;
  std::vector<double> upper;

  /// The same interval for each of `size` coordinates.
  static Box cube(int64_t size, double lower, double upper) {
    return {std::vector(size, lower), std::vector(size, upper)};
  }

  int size() const { return static_cast<int>(lower.size()); }
  double width(int i) const { return upper[i] - lower[i]; }
  double centre(int i) const { return (lower[i] + upper[i]) / 2; }

  /// The centre, and then the corners. Past 64 corners, a fixed random choice of them.
  std::vector<std::vector<double>> centre_and_corners() const;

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
