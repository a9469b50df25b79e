#pragma once

#include "emp/core/rows.hpp"
#include "emp/runtime/shape.hpp"

namespace emp {

/// One step of Adam and Muon for several flat vectors. The crews take a layer each.
template <class T>
struct OptimiserStep {
  static constexpr int most_vectors = 16;

  struct Vector {
    MlpShape shape;  ///< Of depth 0 for a vector that is no network.
    int size = 0;
    T* parameters = nullptr;
    T* gradient = nullptr;  ///< It is used up.
    T* mean = nullptr;
    T* square = nullptr;
    float* count = nullptr;
    T* momentum = nullptr;    ///< Of the square matrices, or null without Muon.
    T* directions = nullptr;  ///< In which they move.
    const T* input_map = nullptr;
    const T* rate_factor = nullptr;
  };

  Vector vectors[most_vectors];
  int count = 0;
  const T* learning_rate = nullptr;
  double beta2 = 0;
  T muon_rate = 0;
};

/// Counts the step, and writes Muon's directions as they are before they are orthogonalised.
template <class T>
void begin_step(const Launch& device, const OptimiserStep<T>& step);

template <class T>
void finish_step(const Launch& device, const OptimiserStep<T>& step);

/// Jordan's quintic Newton-Schulz iteration: X becomes a X + (b G + c G²) X, with G = X Xᵀ.
namespace newton_schulz {
inline constexpr int iterations = 4;
inline constexpr float a = 3.4445F;
inline constexpr float b = -4.7750F;
inline constexpr float c = 2.0315F;

/// Whether a crew's memory holds it.
constexpr bool has_kernel_for(int64_t width) { return width % 4 == 0 && width <= 64; }

/// In place, with a row of the launch for each of the matrices.
void run(const Launch& launch, int width, float* matrices);
}  // namespace newton_schulz

}  // namespace emp
