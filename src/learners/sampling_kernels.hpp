#pragma once

#include "emp/core/random.hpp"
#include "emp/core/rows.hpp"

namespace emp {

/// Fills rows with uniform numbers. The stream is forked by the step count on the device.
template <class T>
struct Draw {
  RandomStream random;
  const int64_t* step = nullptr;
  int size = 1;
  Rows<const T> bounds;  ///< Lower and upper. If null, they are 0 and `end`.
  int64_t end = 0;
  Rows<T> points;

  EMP_HD T number(int64_t row, int i) const {
    const bool has_bounds = bounds.data != nullptr;
    const auto lower = static_cast<double>(has_bounds ? bounds[0][i] : 0);
    const auto upper = has_bounds ? static_cast<double>(bounds[1][i]) : static_cast<double>(end);
    return static_cast<T>(random.fork(*step).uniform(row * size + i, lower, upper));
  }

  EMP_HD void operator()(int64_t row) const {
    for (int i = 0; i < size; ++i) points[row][i] = number(row, i);
  }
};

template <class T>
void run(const Launch& launch, const Draw<T>& draw);

}  // namespace emp
