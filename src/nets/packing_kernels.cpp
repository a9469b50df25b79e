#include "nets/fused.hpp"

namespace emp::fused {
namespace {

constexpr int64_t serial = int64_t{1} << 20;

/// The hidden layer that a row of the stacked matrix belongs to, or `depth` for the output's row.
EMP_HD int layer_of(const MlpShape& shape, int row) {
  return row <= shape.inputs ? 0 : 1 + (row - shape.inputs - 1) / (shape.width + 1);
}

template <class T>
struct PackRow {
  MlpShape shape;
  const T* parameters;
  T* packed;

  EMP_HD void operator()(int64_t row) const {
    const PackedLayout layout{shape};
    const int layer = layer_of(shape, static_cast<int>(row));
    const T* source = parameters + row * shape.width;
    T* folded = packed + layout.folded() + row * shape.width;
    if (layer == shape.depth) {
      for (int j = 0; j <= shape.width; ++j) folded[j] = source[j];
      return;
    }
    const T slope = shape.adaptive_slope ? parameters[shape.slope(layer)] : 1;
    for (int j = 0; j < shape.width; ++j) folded[j] = slope * source[j];
    const int64_t input = row - shape.first_row(layer);
    if (input == shape.fan_in(layer)) return;
    T* column = packed + layout.transposed(layer) + input;
    const int64_t stride = layout.transposed_stride(layer);
    for (int j = 0; j < shape.width; ++j) column[j * stride] = folded[j];
  }
};

/// Leaves the row's share of its slope's gradient in its first cell of the first partial sum.
template <class T>
struct UnpackRow {
  MlpShape shape;
  const T* parameters;
  PartialSums<T> partial;
  T* gradient;

  EMP_HD void operator()(int64_t row) const {
    const int layer = layer_of(shape, static_cast<int>(row));
    const int64_t first = row * shape.width;
    const int size = layer == shape.depth ? shape.width + 1 : shape.width;
    T* sums = gradient + first;
    for (int j = 0; j < size; ++j) sums[j] = 0;
    for (int chunk = 0; chunk < partial.chunks; ++chunk) {
      for (int j = 0; j < size; ++j) sums[j] += partial.gradients[chunk][first + j];
    }
    if (layer == shape.depth || !shape.adaptive_slope) return;
    T by_slope = 0;
    for (int j = 0; j < size; ++j) by_slope += sums[j] * parameters[first + j];
    partial.gradients[0][first] = by_slope;
    const T slope = parameters[shape.slope(layer)];
    for (int j = 0; j < size; ++j) sums[j] *= slope;
  }
};

template <class T>
struct SumSlopeGradient {
  MlpShape shape;
  const T* shares;
  T* gradient;

  EMP_HD void operator()(int64_t row) const {
    const int layer = static_cast<int>(row);
    T sum = 0;
    for (int i = shape.weights(layer); i < shape.weights(layer + 1); i += shape.width)
      sum += shares[i];
    gradient[shape.slope(layer)] = shape.adaptive_slope ? sum : 0;
  }
};

}  // namespace

template <class T>
void pack(const Launch& device, const MlpShape& shape, const T* parameters, T* packed) {
  for_each_row(device.with_rows(shape.first_row(shape.depth) + 1), serial,
               PackRow<T>{shape, parameters, packed});
}

template <class T>
void unpack_gradient(const Launch& device, const MlpShape& shape, const T* parameters,
                     const PartialSums<T>& partial, T* gradient) {
  for_each_row(device.with_rows(shape.first_row(shape.depth) + 1), 1 + 256 / partial.chunks,
               UnpackRow<T>{shape, parameters, partial, gradient});
  for_each_row(device.with_rows(shape.depth), serial,
               SumSlopeGradient<T>{shape, partial.gradients[0], gradient});
}

template void pack(const Launch&, const MlpShape&, const float*, float*);
template void pack(const Launch&, const MlpShape&, const double*, double*);
template void unpack_gradient(const Launch&, const MlpShape&, const float*,
                              const PartialSums<float>&, float*);
template void unpack_gradient(const Launch&, const MlpShape&, const double*,
                              const PartialSums<double>&, double*);

}  // namespace emp::fused
