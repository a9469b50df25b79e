#include "learners/off_policy/replay.hpp"

#include <ATen/TensorOperators.h>
#include <ATen/ops/arange.h>
#include <ATen/ops/zeros.h>

namespace emp {

ReplayBuffer::ReplayBuffer(int64_t capacity, int64_t columns, const RandomStream& random,
                           const at::TensorOptions& options)
    : rows_(at::zeros({capacity, columns}, options)),
      added_(at::zeros({}, options.dtype(at::kLong))),
      random_(random) {}

void ReplayBuffer::add(const Tensor& rows) const {
  rows_.index_copy_(0, (added_ + at::arange(rows.size(0), added_.options())) % rows_.size(0), rows);
  added_.add_(rows.size(0));
}

Tensor ReplayBuffer::draw(int64_t count, const Tensor& step) const {
  constexpr int64_t many = int64_t{1} << 48;
  return rows_.index_select(
      0, draw_indices(count, many, random_, step) % added_.clamp_max(rows_.size(0)));
}

}  // namespace emp
