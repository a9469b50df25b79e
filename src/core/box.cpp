#include "emp/core/box.hpp"

#include <algorithm>

namespace emp {

std::vector<std::vector<double>> Box::centre_and_corners() const {
  constexpr int counted_bits = 6;
  std::vector<std::vector<double>> points(1);
  for (int k = 0; k < size(); ++k) points[0].push_back(centre(k));
  const RandomStream random(Purpose::checks);
  for (unsigned corner = 0; corner < 1U << std::min(size(), counted_bits); ++corner) {
    std::vector<double>& point = points.emplace_back();
    for (int k = 0; k < size(); ++k) {
      const bool is_upper =
          k < counted_bits ? (corner >> k & 1U) != 0 : random.fork(corner).uniform(k) < 0.5;
      point.push_back(is_upper ? upper[k] : lower[k]);
    }
  }
  return points;
}

}  // namespace emp
