#include "learners/optimiser_kernels.hpp"

#include <algorithm>
#include <cmath>

#include "nets/quad.hpp"

namespace emp {
namespace {

constexpr double first_decay = 0.9;

/// A row for each layer of the deepest vector, and one for what follows the layers.
template <class T, bool IsBeginning>
struct LayerStep {
  using Vector = OptimiserStep<T>::Vector;

  OptimiserStep<T> step;
  int layers;
  CrewPlan crew_plan{CrewPlan::most_threads};

  EMP_HD void operator()(int64_t row, const Crew& crew) const {
    const Vector& own = step.vectors[row / layers];
    const auto layer = static_cast<int>(row % layers);
    if (layer > own.shape.depth) return;
    const bool has_muon = own.momentum != nullptr && layer > 0 && layer < own.shape.depth;
    if constexpr (IsBeginning) {
      if (layer == 0) crew.once([&] { *own.count += 1; });
      if (has_muon) find_direction(own, layer, crew);
    } else {
      update(own, layer, has_muon, crew);
    }
  }

  /// With Nesterov's momentum.
  EMP_HD static void find_direction(const Vector& own, int layer, const Crew& crew) {
    const int size = own.shape.width * own.shape.width;
    const T* __restrict gradient = own.gradient + own.shape.weights(layer);
    T* __restrict momentum = own.momentum + (layer - 1) * size;
    T* __restrict direction = own.directions + (layer - 1) * size;
    crew.each(size, [=](int i) {
      momentum[i] += T(1 - first_decay) * (gradient[i] - momentum[i]);
      direction[i] = gradient[i] + T(first_decay) * (momentum[i] - gradient[i]);
    });
  }

  EMP_HD void update(const Vector& own, int layer, bool has_muon, const Crew& crew) const {
    const MlpShape& shape = own.shape;
    const T rate = *step.learning_rate * (own.rate_factor != nullptr ? *own.rate_factor : 1);
    int first = shape.weights(layer);
    const int end = layer < shape.depth ? shape.weights(layer + 1) : own.size;
    if (has_muon) {
      const int size = shape.width * shape.width;
      const T* __restrict direction = own.directions + (layer - 1) * size;
      T* __restrict weights = own.parameters + first;
      const T length = rate * step.muon_rate;
      crew.each(size, [=](int i) { weights[i] -= length * direction[i]; });
      first += size;
    }
    const Adam adam(own, step.beta2, rate);
    if (layer > 0 || own.input_map == nullptr) {
      crew.each(end - first, [&](int i) {
        own.parameters[first + i] += adam.change(first + i, own.gradient[first + i]);
      });
      return;
    }
    // Adam works on the layer of the whitened inputs, which the map turns into this one.
    const int rows = shape.inputs + 1;
    const auto mapped = [&](const T* column, int along, const T* map) {
      T sum = 0;
      for (int k = 0; k < rows; ++k) sum += map[k * along] * column[k * shape.width];
      return sum;
    };
    T* changes = own.gradient;
    crew.each(rows, shape.width, [&](int i, int j) {
      adam.observe(i * shape.width + j, mapped(own.gradient + j, rows, own.input_map + i));
    });
    crew.each(end, [&](int i) { changes[i] = adam.change(i); });
    crew.each(rows, shape.width, [&](int i, int j) {
      own.parameters[i * shape.width + j] += mapped(changes + j, 1, own.input_map + i * rows);
    });
  }

  struct Adam {
    EMP_HD Adam(const Vector& own, double beta2, T rate)
        : mean(own.mean),
          square(own.square),
          forgetting(static_cast<T>(1 - beta2)),
          length(rate / static_cast<T>(1 - std::pow(first_decay, double{*own.count}))),
          unbiasing(static_cast<T>(1 / std::sqrt(1 - std::pow(beta2, double{*own.count})))) {}

    EMP_HD void observe(int i, T gradient) const {
      mean[i] += T(1 - first_decay) * (gradient - mean[i]);
      square[i] += forgetting * (gradient * gradient - square[i]);
    }
    EMP_HD T change(int i) const {
      return -length * mean[i] / (std::sqrt(square[i]) * unbiasing + T(1e-8));
    }
    EMP_HD T change(int i, T gradient) const {
      observe(i, gradient);
      return change(i);
    }

    T* __restrict mean;
    T* __restrict square;
    T forgetting;
    T length;
    T unbiasing;
  };
};

template <bool IsBeginning, class T>
void run_on_layers(const Launch& device, const OptimiserStep<T>& step) {
  int layers = 1;
  for (int i = 0; i < step.count; ++i) layers = std::max(layers, step.vectors[i].shape.depth + 1);
  // A thread takes whole networks, whose numbers it has in its cache from their gradients.
  for_each_row(device.with_rows(int64_t{step.count} * layers), layers,
               LayerStep<T, IsBeginning>{step, layers});
}

/// It takes X (b G + c G²) with G = Xᵀ X, which is the same, since that reads only along rows.
struct Orthogonalise {
  int width;
  float* matrices;
  CrewPlan crew_plan{CrewPlan::threads_for(width * width / 16),
                     3 * width * width * static_cast<int>(sizeof(float))};

  EMP_HD void operator()(int64_t row, const Crew& crew) const {
    const int size = width * width;
    float* matrix = matrices + row * size;
    auto* x = crew.memory<float>();
    float* gram = x + size;
    float* polynomial = gram + size;
    crew.each(size / 4, [&](int i) { quad(x + 4 * i) = quad(matrix + 4 * i); });
    crew.each(width, [&](int j) {
      float sum = 0;
      for (int i = j; i < size; i += width) sum += x[i] * x[i];
      gram[j] = sum;
    });
    float squares = 0;
    for (int j = 0; j < width; ++j) squares += gram[j];
    const float scale = 1 / (std::sqrt(squares) + 1e-20F);
    crew.each(size, [&](int i) { x[i] *= scale; });

    for (int iteration = 0; iteration < newton_schulz::iterations; ++iteration) {
      combine</*Transposes=*/true>(crew, x, x, 0, 1, gram);
      combine</*Transposes=*/true>(crew, gram, gram, newton_schulz::b, newton_schulz::c,
                                   polynomial);
      combine</*Transposes=*/false>(crew, x, polynomial, newton_schulz::a, 1, gram);
      float* next = gram;
      gram = x;
      x = next;
    }
    crew.each(size / 4, [&](int i) { quad(matrix + 4 * i) = quad(x + 4 * i); });
  }

  /// out = kept × left + share × left right, with left transposed in the product if asked.
  template <bool Transposes>
  EMP_HD void combine(const Crew& crew, const float* left, const float* right, float kept,
                      float share, float* out) const {
    crew.each(width / 4, width / 4, [&](int down, int across) {
      const QuadTile sums =
          Transposes
              ? outer_product_tile(left + 4 * down, width, right + 4 * across, width, width)
              : product_tile(left + 4 * down * width, width, right + 4 * across, width, width);
      EMP_UNROLL_ON_GPU
      for (int i = 0; i < 4; ++i) {
        const int at = (4 * down + i) * width + 4 * across;
        Quad result{};
        add_scaled(result, kept, quad(left + at));
        add_scaled(result, share, sums.rows[i]);
        quad(out + at) = result;
      }
    });
  }
};

}  // namespace

template <class T>
void begin_step(const Launch& device, const OptimiserStep<T>& step) {
  run_on_layers</*IsBeginning=*/true>(device, step);
}

template <class T>
void finish_step(const Launch& device, const OptimiserStep<T>& step) {
  run_on_layers</*IsBeginning=*/false>(device, step);
}

template void begin_step(const Launch&, const OptimiserStep<float>&);
template void begin_step(const Launch&, const OptimiserStep<double>&);
template void finish_step(const Launch&, const OptimiserStep<float>&);
template void finish_step(const Launch&, const OptimiserStep<double>&);

void newton_schulz::run(const Launch& launch, int width, float* matrices) {
  for_each_row(launch, 1, Orthogonalise{width, matrices});
}

}  // namespace emp
