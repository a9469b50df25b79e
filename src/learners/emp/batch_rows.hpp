#pragma once

/// Batches whose tensors all have the same rows. Times and states have them first, and the other
/// tensors after the players.

#include <optional>

#include "emp/core/random.hpp"
#include "emp/learners/losses.hpp"

namespace emp {

Batch join_rows(const std::vector<Batch>& parts);

/// The given rows of each tensor.
Batch take_rows(const Batch& rows, const Tensor& indices);

struct RowDraw {
  const Batch* rows = nullptr;
  std::optional<int64_t> count;  ///< Without one they are all taken, in order.
  RandomStream random;
};

/// Rows that are drawn anew at each `step`, from one batch after another.
Batch draw_rows(const std::vector<RowDraw>& draws, const Tensor& step);

/// Views of one of `count` equal shares of each tensor's rows.
Batch minibatch_of(const Batch& rows, int64_t index, int64_t count);

}  // namespace emp
