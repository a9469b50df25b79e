#include <algorithm>

#include "solvers/collocation.hpp"

namespace emp {

Eigen::VectorXd Spline::value(int interval, double s) const {
  const int k = interval;
  return values[k] + s * s * (3 - 2 * s) * (values[k + 1] - values[k]) +
         length(k) * s * (1 - s) * ((1 - s) * rates[k] - s * rates[k + 1]);
}

Eigen::VectorXd Spline::rate(int interval, double s) const {
  const int k = interval;
  return 6 * s * (1 - s) / length(k) * (values[k + 1] - values[k]) +
         (1 - s) * (1 - 3 * s) * rates[k] + s * (3 * s - 2) * rates[k + 1];
}

Eigen::VectorXd Spline::operator()(double time) const {
  const auto after = static_cast<int>(std::ranges::upper_bound(times, time) - times.begin());
  const int interval = std::clamp(after - 1, 0, intervals() - 1);
  return value(interval, (time - times[interval]) / length(interval));
}

Spline Spline::split(const std::vector<int>& pieces) const {
  Spline finer{{times.front()}, {values.front()}, {rates.front()}};
  for (int k = 0; k < intervals(); ++k) {
    for (int piece = 1; piece <= pieces[k]; ++piece) {
      const double s = static_cast<double>(piece) / pieces[k];
      finer.times.push_back(std::lerp(times[k], times[k + 1], s));
      finer.values.push_back(value(k, s));
      finer.rates.push_back(rate(k, s));
    }
  }
  return finer;
}

}  // namespace emp
