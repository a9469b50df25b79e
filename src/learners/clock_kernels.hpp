#pragma once

#include "emp/core/rows.hpp"

namespace emp {

/// Moves a ScheduleClock on. The launch has one row.
template <class T>
struct Tick {
  int steps = 1;
  int64_t* counts = nullptr;  ///< In the stage, and over all stages.
  Rows<const T> table;        ///< A row for each step of the stage.
  T* now = nullptr;
  const T* figures = nullptr;  ///< If not null, they go to the row of `log` for the step that ends.
  Rows<T> log;
};

template <class T>
void run(const Launch& launch, const Tick<T>& tick);

}  // namespace emp
