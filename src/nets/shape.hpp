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

}  // namespace emp
