#pragma once

/// A trained network's value and gradient on a few rows, with the widest vectors of the CPU.

#include <algorithm>
#include <cmath>
#include <cstring>

#include "emp/runtime/shape.hpp"
#include "runtime/scratch.hpp"

namespace emp::runtime {

/// One call. The width is a multiple of 16, and the weights lie as `PackedLayout` says.
struct NetworkPass {
  MlpShape shape;
  const float* packed = nullptr;
  int rows = 0;
  const float* inputs = nullptr;  ///< [rows, inputs]
  float* jets = nullptr;          ///< y and then ∇ₓy: [rows, 1 + inputs].
  bool finds_gradient = true;

  static constexpr int block_rows = 4;
  static constexpr int64_t bytes(const MlpShape& shape) {
    const int widest = std::max(shape.width, whole_vectors(shape.inputs));
    return Scratch::bytes_for(int64_t{block_rows} * (shape.depth + 2) * widest / 2, 3);
  }
};

/// The pass on vectors of type V, which may be `float`. `Bits` holds as many 32-bit integers.
template <class V, class Bits>
struct VectorPass {
  static constexpr int lanes = sizeof(V) / sizeof(float);

  /// out [Rows, columns] = bias + in [Rows, inner] × matrix, from `column` on.
  template <int Rows, int Vectors = (lanes == 16 || Rows < 4) ? 4 : 2>
  static void multiply(const float* in, int inner, const float* matrix, const float* bias,
                       int columns, float* out, int column = 0) {
    for (; column + Vectors * lanes <= columns; column += Vectors * lanes) {
      V sums[Rows * Vectors];
      EMP_UNROLL
      for (int i = 0; i < Rows * Vectors; ++i) {
        V first{};
        if (bias != nullptr) std::memcpy(&first, bias + column + i % Vectors * lanes, sizeof(V));
        sums[i] = first;
      }
      for (int k = 0; k < inner; ++k) {
        EMP_UNROLL
        for (int i = 0; i < Rows * Vectors; ++i) {
          V weights;
          std::memcpy(&weights, matrix + k * columns + column + i % Vectors * lanes, sizeof(V));
          sums[i] += in[i / Vectors * inner + k] * weights;
        }
      }
      EMP_UNROLL
      for (int i = 0; i < Rows * Vectors; ++i) {
        const V sum = sums[i];
        std::memcpy(out + i / Vectors * columns + column + i % Vectors * lanes, &sum, sizeof(V));
      }
    }
    if constexpr (Vectors > 1)
      multiply<Rows, Vectors / 2>(in, inner, matrix, bias, columns, out, column);
  }

  /// Clears the entries of `x` where `sign` is negative. A comparison would not stay on vectors.
  static void clear_if_negative(const V& sign, V& x) {
    Bits signs;
    Bits bits;
    std::memcpy(&signs, &sign, sizeof(V));
    std::memcpy(&bits, &x, sizeof(V));
    bits &= ~(signs >> 31);
    std::memcpy(&x, &bits, sizeof(V));
  }

  /// By Lambert's continued fraction for tanh(x/2) and the doubling formula, to 2e-7.
  static void apply_tanh(V& x) {
    for (int side = 0; side < 2; ++side) {
      V limit = V{} + 9.0F;
      clear_if_negative(x - 9.0F, limit);
      clear_if_negative(8.999999F - x, x);
      x = -(x + limit);
    }
    const V half = 0.5F * x;
    const V s = half * half;
    const V p =
        half * (1.0F + s * (17325.0F / 135135 + s * (378.0F / 135135 + s * (1.0F / 135135))));
    const V q = 1.0F + s * (62370.0F / 135135 + s * (3150.0F / 135135 + s * (28.0F / 135135)));
    x = (p + p) * q / (p * p + q * q);
  }

  static void activate(Activation activation, int count, float* values, float* slopes) {
    for (int i = 0; i < count && activation == Activation::tanh; i += lanes) {
      V x;
      std::memcpy(&x, values + i, sizeof(V));
      apply_tanh(x);
      const V slope = 1.0F - x * x;
      std::memcpy(values + i, &x, sizeof(V));
      std::memcpy(slopes + i, &slope, sizeof(V));
    }
    for (int i = 0; i < count && activation != Activation::tanh; ++i) {
      const bool is_sine = activation == Activation::sin;
      slopes[i] = is_sine ? std::cos(values[i]) : static_cast<float>(values[i] > 0);
      values[i] = is_sine ? std::sin(values[i]) : std::max(values[i], 0.0F);
    }
  }

  static void scale(int count, const float* factors, const float* in, float* out) {
    for (int i = 0; i < count; i += lanes) {
      V x;
      V factor;
      std::memcpy(&x, in + i, sizeof(V));
      std::memcpy(&factor, factors + i, sizeof(V));
      x *= factor;
      std::memcpy(out + i, &x, sizeof(V));
    }
  }

  static float dot(int count, const float* a, const float* b) {
    float parts[16]{};  // As many for every V, so that the sum's order does not depend on the CPU.
    for (int i = 0; i < count; i += 16) {
      for (int j = 0; j < 16; ++j) parts[j] += a[i + j] * b[i + j];
    }
    float sum = 0;
    for (const float part : parts) sum += part;
    return sum;
  }

  template <int Rows>
  static void run_block(const NetworkPass& pass, int first, Scratch scratch) {
    const MlpShape& shape = pass.shape;
    const PackedLayout layout{shape};
    const float* folded = pass.packed + layout.folded();
    const int plane = Rows * shape.width;
    const int largest = Rows * std::max(shape.width, layout.padded_inputs());
    auto* slopes = scratch.take<float>(shape.depth * plane);
    auto* carried = scratch.take<float>(largest);
    auto* spare = scratch.take<float>(largest);
    for (int layer = 0; layer < shape.depth; ++layer) {
      multiply<Rows>(layer == 0 ? pass.inputs + first * shape.inputs : carried, shape.fan_in(layer),
                     folded + shape.weights(layer), folded + shape.bias(layer), shape.width, spare);
      activate(shape.activation, plane, spare, slopes + layer * plane);
      std::swap(carried, spare);
    }
    float* jets = pass.jets + first * (1 + shape.inputs);
    for (int row = 0; row < Rows; ++row) {
      float* last = carried + row * shape.width;
      jets[row * (1 + shape.inputs)] =
          folded[shape.output_bias()] + dot(shape.width, last, folded + shape.output_weights());
      std::copy_n(folded + shape.output_weights(), shape.width, last);
    }
    if (!pass.finds_gradient) return;
    for (int layer = shape.depth - 1; layer >= 0; --layer) {
      scale(plane, slopes + layer * plane, carried, spare);
      multiply<Rows>(spare, shape.width, pass.packed + layout.transposed(layer), nullptr,
                     layout.transposed_stride(layer), carried);
    }
    for (int row = 0; row < Rows; ++row)
      std::copy_n(carried + row * layout.padded_inputs(), shape.inputs,
                  jets + row * (1 + shape.inputs) + 1);
  }

  static void run(const NetworkPass& pass, Scratch scratch) {
    int row = 0;
    for (; row + NetworkPass::block_rows <= pass.rows; row += NetworkPass::block_rows)
      run_block<NetworkPass::block_rows>(pass, row, scratch);
    for (; row + 2 <= pass.rows; row += 2) run_block<2>(pass, row, scratch);
    if (row < pass.rows) run_block<1>(pass, row, scratch);
  }
};

#ifdef __GNUC__
template <int Bytes>
struct Vectors {
  using Floats [[gnu::vector_size(Bytes)]] = float;
  using Bits [[gnu::vector_size(Bytes)]] = std::int32_t;
};
template <int Bytes>
using PassOn = VectorPass<typename Vectors<Bytes>::Floats, typename Vectors<Bytes>::Bits>;
#else
template <int Bytes>
using PassOn = VectorPass<float, std::int32_t>;
#endif

#if defined(__GNUC__) && defined(__x86_64__)
[[gnu::target("avx512f,fma"), gnu::flatten]] inline void run_on_avx512(const NetworkPass& pass,
                                                                       Scratch scratch) {
  PassOn<64>::run(pass, scratch);
}
[[gnu::target("avx2,fma"), gnu::flatten]] inline void run_on_avx2(const NetworkPass& pass,
                                                                  Scratch scratch) {
  PassOn<32>::run(pass, scratch);
}
#endif

/// Defining EMP_WITHOUT_AVX512 keeps it to AVX2.
inline void run(const NetworkPass& pass, Scratch scratch) {
#if defined(__GNUC__) && defined(__x86_64__)
#ifndef EMP_WITHOUT_AVX512
  if (__builtin_cpu_supports("avx512f")) {
    run_on_avx512(pass, scratch);
    return;
  }
#endif
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
    run_on_avx2(pass, scratch);
    return;
  }
#endif
  PassOn<16>::run(pass, scratch);
}

}  // namespace emp::runtime
