#include "learners/emp/batch_rows.hpp"

#include <algorithm>

#include "learners/emp/batch_kernels.hpp"

namespace emp {
namespace {

int64_t row_dimension(std::string_view name) {
  return name.ends_with(".time") || name.ends_with(".state") ? 0 : 1;
}

Tensor with_rows(const Tensor& like, int64_t dimension, int64_t rows) {
  std::vector<int64_t> sizes = like.sizes().vec();
  sizes[dimension] = rows;
  return empty_as(like, sizes);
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

  void finish() {
    run(launch_on(kept_.front(), most_rows_), all_);
    all_.count = 0;
  }

 private:
  CopyRows all_;
  std::vector<Tensor> kept_;
  int64_t most_rows_ = 0;
};

}  // namespace

Batch join_rows(const std::vector<Batch>& parts) {
  if (parts.size() == 1) return parts.front();
  Batch joined;
  RowCopier copier;
  for (const auto& [name, like] : parts.front()) {
    const int64_t dimension = row_dimension(name);
    int64_t rows = 0;
    for (const Batch& part : parts) rows += part[name].size(dimension);
    joined.add(name, with_rows(like, dimension, rows));
    for (int64_t first = 0; const Batch& part : parts) {
      copier.add(part[name], joined[name], dimension, first, part[name].size(dimension));
      first += part[name].size(dimension);
    }
  }
  copier.finish();
  return joined;
}

Batch take_rows(const Batch& rows, const Tensor& indices) {
  Batch taken;
  RowCopier copier({.indices = indices.data_ptr<int64_t>()});
  for (const auto& [name, tensor] : rows) {
    taken.add(name, with_rows(tensor, row_dimension(name), indices.size(0)));
    copier.add(tensor, taken[name], row_dimension(name), 0, indices.size(0));
  }
  copier.finish();
  return taken;
}

Batch draw_rows(const std::vector<RowDraw>& draws, const Tensor& step) {
  const auto size_of = [](const RowDraw& draw) { return (*draw.rows)["rollout.time"].size(0); };
  const auto count_of = [&](const RowDraw& draw) {
    return draw.count > 0 ? draw.count : size_of(draw);
  };
  int64_t count = 0;
  for (const RowDraw& draw : draws) count += count_of(draw);
  Batch drawn;
  for (const auto& [name, like] : *draws.front().rows)
    drawn.add(name, with_rows(like, row_dimension(name), count));
  for (int64_t first = 0; const RowDraw& draw : draws) {
    RowCopier copier({.draw = {.random = draw.random,
                               .step = draw.count > 0 ? step.data_ptr<int64_t>() : nullptr,
                               .end = size_of(draw)}});
    for (const auto& [name, target] : drawn)
      copier.add((*draw.rows)[name], target, row_dimension(name), first, count_of(draw));
    copier.finish();
    first += count_of(draw);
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
