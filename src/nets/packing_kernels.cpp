#include "nets/fused.hpp"

namespace emp::fused {
namespace {

/// The hidden layer that a row of the stacked matrix belongs to, or `depth` for the output's row.
EMP_HD int layer_of(const MlpShape& shape, int row) {
  return row <= shape.inputs ? 0 : 1 + (row - shape.inputs - 1) / (shape.width + 1);
}

/// A crew for each row of each network's stacked matrix.
template <class T>
struct PackRow {
  Parameters<T> all;
  Rows<T> all_packed;
  CrewPlan crew_plan{CrewPlan::threads_for(all.shape.width)};

  EMP_HD int rows() const { return all.shape.first_row(all.shape.depth) + 1; }

  EMP_HD void operator()(int64_t task, const Crew& crew) const {
    const MlpShape& shape = all.shape;
    const PackedLayout layout{shape};
    const T* parameters = all.of[task / rows()];
    T* packed = all_packed[task / rows()];
    const auto row = static_cast<int>(task % rows());
    const int layer = layer_of(shape, row);
    const T* source = parameters + row * shape.width;
    T* folded = packed + layout.folded() + row * shape.width;
    if (layer == shape.depth) {
      crew.each(layout.size() - layout.folded() - shape.output_weights(),
                [&](int j) { folded[j] = j <= shape.width ? source[j] : 0; });
      return;
    }
    const T slope = shape.adaptive_slope ? parameters[shape.slope(layer)] : 1;
    crew.each(shape.width, [&](int j) { folded[j] = slope * source[j]; });
    const int input = row - shape.first_row(layer);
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

/// A crew for each layer of each network, and one for its output.
template <class T>
struct UnpackLayer {
  static constexpr int lanes = CrewPlan::most_threads;
  static constexpr int groups = 16;

  Parameters<T> all;
  PartialSums<T> partial;
  Rows<T> gradients;
  CrewPlan crew_plan{lanes, lanes * static_cast<int>(sizeof(T))};

  EMP_HD void operator()(int64_t task, const Crew& crew) const {
    const MlpShape& shape = all.shape;
    const int64_t network = task / (shape.depth + 1);
    const auto layer = static_cast<int>(task % (shape.depth + 1));
    const int first = shape.weights(layer);
    const int size = layer < shape.depth ? shape.weights(layer + 1) - first : shape.width + 1;
    T* __restrict sums = partial.gradients[network * partial.chunks] + first;
    for (int chunk = 1; chunk < partial.chunks; ++chunk) {
      const T* more = partial.gradients[network * partial.chunks + chunk] + first;
      crew.each(size, [=](int i) { sums[i] += more[i]; });
    }
    const bool has_slope = layer < shape.depth && shape.adaptive_slope;
    const T slope = has_slope ? all.of[network][shape.slope(layer)] : 1;
    T* __restrict gradient = gradients[network] + first;
    crew.each(size, [=](int i) { gradient[i] = slope * sums[i]; });
    if (layer == shape.depth) return;
    const T by_slope = has_slope ? dot(size, sums, all.of[network] + first, crew) : 0;
    crew.once([&] { gradients[network][shape.slope(layer)] = by_slope; });
  }

  EMP_HD static T dot(int size, const T* left, const T* right, const Crew& crew) {
    T* parts = crew.memory<T>();
    crew.each(lanes, [=](int lane) {
      T sum = 0;
      for (int i = lane; i < size; i += lanes) sum += left[i] * right[i];
      parts[lane] = sum;
    });
    crew.each(groups, [=](int group) {
      T sum = 0;
      for (int i = group; i < lanes; i += groups) sum += parts[i];
      parts[group] = sum;
    });
    T sum = 0;
    for (int group = 0; group < groups; ++group) sum += parts[group];
    return sum;
  }
};

}  // namespace

template <class T>
void pack(const Launch& device, const Parameters<T>& parameters, Rows<T> packed) {
  const PackRow<T> kernel{parameters, packed};
  for_each_row(device.with_rows(int64_t{parameters.count} * kernel.rows()), kernel.rows(), kernel);
}

template <class T>
void unpack_gradients(const Launch& device, const Parameters<T>& parameters,
                      const PartialSums<T>& partial, Rows<T> gradients) {
  const int64_t layers = parameters.shape.depth + 1;
  for_each_row(device.with_rows(parameters.count * layers), partial.chunks > 8 ? 1 : layers,
               UnpackLayer<T>{parameters, partial, gradients});
}

template void pack(const Launch&, const Parameters<float>&, Rows<float>);
template void pack(const Launch&, const Parameters<double>&, Rows<double>);
template void unpack_gradients(const Launch&, const Parameters<float>&, const PartialSums<float>&,
                               Rows<float>);
template void unpack_gradients(const Launch&, const Parameters<double>&, const PartialSums<double>&,
                               Rows<double>);

}  // namespace emp::fused
