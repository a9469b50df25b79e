#pragma once

#include <array>

#include "emp/core/portable.hpp"

namespace emp {

enum class Activation : std::uint8_t { tanh, relu, sin };
inline constexpr std::array activation_names{"tanh", "relu", "sin"};

/// The sizes of a network with one output, and where each parameter stands in its flat vector.
///
///     h₀ = x,   hₗ₊₁ = σ(sₗ (hₗ Wₗ + bₗ)),   y = h_depth · w + b
///
/// The vector starts with a matrix of `width` columns that stacks W₀, b₀, W₁, b₁, ... and w. The
/// output's bias b and the adaptive slopes sₗ (Jagtap et al., 2020) follow.
struct MlpShape {
  int inputs = 1;
  int width = 64;
  int depth = 3;  ///< Hidden layers.
  Activation activation = Activation::tanh;
  bool adaptive_slope = true;  ///< If false, the slopes stay at 1.

  EMP_HD constexpr int fan_in(int layer) const { return layer == 0 ? inputs : width; }
  EMP_HD constexpr int first_row(int layer) const {
    return layer == 0 ? 0 : inputs + 1 + (layer - 1) * (width + 1);
  }
  EMP_HD constexpr int weights(int layer) const { return first_row(layer) * width; }
  EMP_HD constexpr int bias(int layer) const { return weights(layer) + fan_in(layer) * width; }
  EMP_HD constexpr int output_weights() const { return weights(depth); }
  EMP_HD constexpr int output_bias() const { return output_weights() + width; }
  EMP_HD constexpr int slope(int layer) const { return output_bias() + 1 + layer; }
  EMP_HD constexpr int num_parameters() const { return slope(depth); }
};

EMP_HD constexpr int whole_vectors(int numbers) { return (numbers + 15) / 16 * 16; }

/// The weights as the kernels want them: each Wᵀ, and then the parameters with slopes folded in.
struct PackedLayout {
  MlpShape shape;

  EMP_HD constexpr int padded_inputs() const { return whole_vectors(shape.inputs); }
  EMP_HD constexpr int transposed_stride(int layer) const {
    return layer == 0 ? padded_inputs() : shape.width;
  }
  EMP_HD constexpr int transposed(int layer) const {
    return layer == 0 ? 0 : (padded_inputs() + (layer - 1) * shape.width) * shape.width;
  }
  EMP_HD constexpr int folded() const { return transposed(shape.depth); }
  /// With a row of zeros at the end, because the GPU reads rows four at a time.
  EMP_HD constexpr int size() const {
    return folded() + whole_vectors(shape.num_parameters()) + shape.width;
  }
};

}  // namespace emp
