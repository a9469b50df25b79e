#pragma once

/// The fused value-and-gradient operation, on plain pointers.
///
/// Forward, with a = hW + b and the slopes folded into W and b:
///
///     h' = σ(a),   δ = σ'(a) ⊙ g',   g = δ Wᵀ,   from g = w at the last layer to g = ∇ₓy
///
/// Backward, for the scalar ȳ y + v·∇ₓy, a tangent pass from ḣ = v and a reverse pass from h̄ = ȳ w:
///
///     ȧ = ḣ W,   ḣ' = σ'(a) ⊙ ȧ,   ā = σ'(a) ⊙ h̄' + σ''(a) ⊙ g' ⊙ ȧ,   h̄ = ā Wᵀ
///     dW = hᵀ ā + ḣᵀ δ,   db = Σ ā
///
/// That is six matrix products a layer, on tiles of rows that stay in cache.

#include "emp/core/rows.hpp"
#include "emp/runtime/shape.hpp"

namespace emp::fused {

/// The planes of [rows, width] that forward keeps for each layer: h and δ, and for sin also σ' and
/// g.
EMP_HD constexpr int tape_planes(Activation activation) {
  return activation == Activation::sin ? 4 : 2;
}

/// One call of the operation.
template <class T>
struct Pass {
  MlpShape shape;
  const T* packed = nullptr;
  int64_t rows = 0;
  const T* inputs = nullptr;  ///< [rows, inputs]
  T* tape = nullptr;          ///< What forward saves for backward. If null, backward recomputes it.
};

/// Backward sums fixed chunks of rows apart, so its result does not depend on the thread count.
template <class T>
struct PartialSums {
  int chunks = 0;
  Rows<T> gradients;  ///< By the folded parameters, one row for each chunk.
};

template <class T>
void pack(const Launch& device, const MlpShape& shape, const T* parameters, T* packed);

/// Adds up the partial sums, and undoes the folding of the slopes.
template <class T>
void unpack_gradient(const Launch& device, const MlpShape& shape, const T* parameters,
                     const PartialSums<T>& partial, T* gradient);

namespace cpu {

inline constexpr int tile_rows = 32;

constexpr bool supports(const MlpShape& shape) { return shape.width % 32 == 0; }

constexpr int64_t tape_size(const MlpShape& shape, int64_t rows) {
  const int64_t tiles = (rows + tile_rows - 1) / tile_rows;
  return tiles * tile_rows * shape.width * shape.depth * tape_planes(shape.activation);
}

int num_chunks(int64_t rows);

/// Writes y and ∇ₓy: [rows, 1 + inputs].
template <class T>
void forward(const Pass<T>& pass, T* jets);

/// `cotangents` holds ȳ and v: [rows, 1 + inputs].
template <class T>
void backward(const Pass<T>& pass, const T* cotangents, const PartialSums<T>& partial);

}  // namespace cpu
}  // namespace emp::fused
