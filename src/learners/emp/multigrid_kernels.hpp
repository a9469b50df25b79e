#pragma once

#include "emp/core/rows.hpp"

namespace emp {

/// The coarse-grid recursion of `multigrid.hpp`. Each of its rows is one player's trajectory, and
/// a view's row `node * trajectories + trajectory` holds one number.
template <class T>
struct CoarseSolve {
  int periods = 0;
  int64_t trajectories = 0;
  T span = 2;  ///< How many fine residuals a coarse step accumulates.
  PlayerRows<const T> values;
  PlayerRows<const T> residuals;
  PlayerRows<const T> floors;  ///< May be null.
  PlayerRows<T> corrections;
};

template <class T>
void run(const Launch& launch, const CoarseSolve<T>& solve);

}  // namespace emp
