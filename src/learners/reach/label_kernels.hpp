#pragma once

#include "emp/core/rows.hpp"

namespace emp {

/// Labels plays with the least gap to come and its jet, with the controls held. A view's row
/// `node * plays + play` belongs to that node, or to the period that begins there.
struct GapSweep {
  int states = 0;
  int64_t plays = 0;
  float period = 0;
  Rows<const float> lengths;  ///< Of each play, in periods. Later nodes get no label.
  Rows<const float> points;
  Rows<const float> gap_jets;
  Rows<const float> period_gaps;
  Rows<const float> jacobians;  ///< Of the next state, row-major.
  Rows<float> labels;
};

void run(const Launch& launch, const GapSweep& sweep);

}  // namespace emp
