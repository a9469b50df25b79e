#include "learners/emp/batch_rows.hpp"

#include <algorithm>

#include "learners/emp/batch_kernels.hpp"

namespace emp {
namespace {

int64_t row_dimension(std::string_view name) {
  return name.ends_with(".time") || name.ends_with(".state") ? 0 : 1;
}

/// Uninitialised tensors of the same names and row shapes.
Batch empty_rows(const Batch& like, int64_t rows) {
  Batch batch;
  for (const auto& [name, tensor] : like) {
    std::vector<int64_t> sizes = tensor.sizes().vec();
    sizes[row_dimension(name)] = rows;
    batch.add(name, empty_as(tensor, sizes));
  }
  return batch;
}

int64_t count_rows(const Batch& batch) {
  const auto& [name, tensor] = *batch.begin();
  return tensor.size(row_dimension(name));
}

bool has_dense_rows(const Tensor& tensor, int64_t dimension) {
  for (int64_t i = tensor.dim() - 1, stride = 1; i > dimension; stride *= tensor.size(i--)) {
    if (tensor.stride(i) != stride) return false;
  }
  return true;
}

/// Gathers copies, and makes as many of them in a launch as it can.
class RowCopier {
 public:
  /// `picks` says how the rows are chosen.
  explicit RowCopier(const CopyRows& picks = {}) : all_(picks) {}

  /// Fills `rows` rows of `target` from `first` on.
  RowCopier& add(const Batch& source, const Batch& target, int64_t first, int64_t rows) {
    for (const auto& [name, tensor] : target)
      add(source[name], tensor, row_dimension(name), first, rows);
    return *this;
  }

  void finish() {
    run(launch_on(kept_.front(), most_rows_), all_);
    all_.count = 0;
  }

 private:
  void add(const Tensor& source, const Tensor& target, int64_t dimension, int64_t first,
           int64_t rows) {
    if (all_.count == CopyRows::most_copies) finish();
    const int64_t width = target.stride(dimension);
    const Tensor& dense =
        kept_.emplace_back(has_dense_rows(source, dimension) ? source : source.contiguous());
    all_.copies[all_.count++] = {
        .source = {dense.data_ptr<float>(), dense.stride(0), dense.stride(dimension)},
        .target = {target.data_ptr<float>() + first * width, target.stride(0), width},
        .players = static_cast<int>(dimension > 0 ? target.size(0) : 1),
        .width = static_cast<int>(width),
        .rows = rows};
    most_rows_ = std::max(most_rows_, rows);
  }

  CopyRows all_;
  std::vector<Tensor> kept_;
  int64_t most_rows_ = 0;
};

}  // namespace

Batch join_rows(const std::vector<Batch>& parts) {
  if (parts.size() == 1) return parts.front();
  int64_t count = 0;
  for (const Batch& part : parts) count += count_rows(part);
  Batch joined = empty_rows(parts.front(), count);
  RowCopier copier;
  for (int64_t first = 0; const Batch& part : parts) {
    copier.add(part, joined, first, count_rows(part));
    first += count_rows(part);
  }
  copier.finish();
  return joined;
}

Batch take_rows(const Batch& rows, const Tensor& indices) {
  Batch taken = empty_rows(rows, indices.size(0));
  RowCopier({.indices = indices.data_ptr<int64_t>()}).add(rows, taken, 0, indices.size(0)).finish();
  return taken;
}

Batch draw_rows(const std::vector<RowDraw>& draws, const Tensor& step) {
  int64_t all = 0;
  for (const RowDraw& draw : draws) all += draw.count ? *draw.count : count_rows(*draw.rows);
  Batch drawn = empty_rows(*draws.front().rows, all);
  for (int64_t first = 0; const RowDraw& draw : draws) {
    const int64_t available = count_rows(*draw.rows);
    const int64_t count = draw.count.value_or(available);
    RowCopier copier({.draw = {.random = draw.random,
                               .step = draw.count ? step.data_ptr<int64_t>() : nullptr,
                               .end = available}});
    copier.add(*draw.rows, drawn, first, count).finish();
    first += count;
  }
  return drawn;
}

Batch minibatch_of(const Batch& rows, int64_t index, int64_t count) {
  Batch share;
  for (const auto& [name, tensor] : rows) {
    const int64_t size = tensor.size(row_dimension(name));
    share.add(name,
              tensor.slice(row_dimension(name), size * index / count, size * (index + 1) / count));
  }
  return share;
}

}  // namespace emp
