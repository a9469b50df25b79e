#pragma once

#include "learners/sampling_kernels.hpp"

namespace emp {

/// Copies the rows of several tensors at once. A row of the launch is a row of each target.
struct CopyRows {
  static constexpr int most_copies = 12;

  struct Copy {
    PlayerRows<const float> source;
    PlayerRows<float> target;
    int players = 1;
    int width = 1;
    int64_t rows = 0;
  };

  Copy copies[most_copies];
  int count = 0;
  // Each target row's source is named, or drawn if there is a step, or else next in order.
  const int64_t* indices = nullptr;
  Draw<int64_t> draw{RandomStream(Purpose::batches)};
};

void run(const Launch& launch, const CopyRows& copy);

/// For each node of each play, the row that takes its place. The nodes from a deviation's end on
/// are spread over all of them: evenly, or in the first `focused_plays` by the power `focus`.
struct RowsToFit {
  int64_t plays = 0;
  int64_t nodes = 0;
  Rows<const float> times;
  Rows<const float> deviation_ends;  ///< May be null.
  int64_t focused_plays = 0;
  float focus = 1;
  int64_t* indices = nullptr;
};

void run(const Launch& launch, const RowsToFit& rows);

/// Uniform states. The first `interior` of their times are uniform in the window before the
/// horizon, and the rest are at it.
struct UniformPoints {
  Draw<float> states;
  RandomStream random;
  const float* window = nullptr;
  double horizon = 0;
  int64_t interior = 0;
  float* times = nullptr;
};

void run(const Launch& launch, const UniformPoints& points);

}  // namespace emp
