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
};

template <class T>
void run(const Launch& launch, const Draw<T>& draw);

}  // namespace emp
