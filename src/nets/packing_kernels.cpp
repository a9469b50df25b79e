#include "nets/fused.hpp"

namespace emp::fused {
namespace {

constexpr int64_t serial = int64_t{1} << 20;

/// The hidden layer that a row of the stacked matrix belongs to, or `depth` for the output's row.
EMP_HD int layer_of(const MlpShape& shape, int row) {
  return row <= shape.inputs ? 0 : 1 + (row - shape.inputs - 1) / (shape.width + 1);
}

/// A crew for each row of the stacked matrix.
template <class T>
struct PackRow {
  MlpShape shape;
  const T* parameters;
  T* packed;
  CrewPlan crew_plan{CrewPlan::threads_for(shape.width)};

  EMP_HD void operator()(int64_t row, const Crew& crew) const {
    const PackedLayout layout{shape};
    const int layer = layer_of(shape, static_cast<int>(row));
    const T* source = parameters + row * shape.width;
    T* folded = packed + layout.folded() + row * shape.width;
    if (layer == shape.depth) {
      crew.each(layout.size() - layout.folded() - shape.output_weights(),
                [&](int j) { folded[j] = j <= shape.width ? source[j] : 0; });
      return;
    }
    const T slope = shape.adaptive_slope ? parameters[shape.slope(layer)] : 1;
    crew.each(shape.width, [&](int j) { folded[j] = slope * source[j]; });
    const int input = static_cast<int>(row) - shape.first_row(layer);
    const int stride = layout.transposed_stride(layer);
    T* column = packed + layout.transposed(layer) + input;
    if (input < shape.fan_in(layer)) {
      crew.each(shape.width, [&](int j) { column[j * stride] = slope * source[j]; });
    } else {
      // The bias has no transpose, so its crew clears the padding.
      crew.each(shape.width, stride - input, [&](int j, int i) { column[j * stride + i] = 0; });
    }
  }
};

/// A crew for each layer, and one for the output.
template <class T>
struct UnpackLayer {
  MlpShape shape;
  const T* parameters;
  PartialSums<T> partial;
  T* gradient;
  CrewPlan crew_plan{CrewPlan::most_threads, shape.width * static_cast<int>(sizeof(T))};

  EMP_HD void operator()(int64_t row, const Crew& crew) const {
    const auto layer = static_cast<int>(row);
    const int first = shape.weights(layer);
    const int size = layer < shape.depth ? shape.weights(layer + 1) - first : shape.width + 1;
    T* sums = partial.gradients[0] + first;
    for (int chunk = 1; chunk < partial.chunks; ++chunk) {
      const T* more = partial.gradients[chunk] + first;
      crew.each(size, [&](int i) { sums[i] += more[i]; });
    }
    const bool has_slope = layer < shape.depth && shape.adaptive_slope;
    const T slope = has_slope ? parameters[shape.slope(layer)] : 1;
    crew.each(size, [&](int i) { gradient[first + i] = slope * sums[i]; });
    if (layer == shape.depth) return;
    T* by_column = crew.memory<T>();
    crew.each(shape.width, [&](int j) {
      T sum = 0;
      for (int i = j; i < size; i += shape.width) sum += sums[i] * parameters[first + i];
      by_column[j] = sum;
    });
    crew.once([&] {
      T sum = 0;
      for (int j = 0; j < shape.width; ++j) sum += by_column[j];
      gradient[shape.slope(layer)] = has_slope ? sum : 0;
    });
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
  for_each_row(device.with_rows(shape.depth + 1), partial.chunks > 8 ? 1 : serial,
               UnpackLayer<T>{shape, parameters, partial, gradient});
}

template void pack(const Launch&, const MlpShape&, const float*, float*);
template void pack(const Launch&, const MlpShape&, const double*, double*);
template void unpack_gradient(const Launch&, const MlpShape&, const float*,
                              const PartialSums<float>&, float*);
template void unpack_gradient(const Launch&, const MlpShape&, const double*,
                              const PartialSums<double>&, double*);

}  // namespace emp::fused
