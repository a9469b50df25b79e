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

/// One network's part of a call.
template <class T>
struct Pass {
  MlpShape shape;
  const T* packed = nullptr;
  int64_t rows = 0;
  const T* inputs = nullptr;  ///< [rows, inputs]
  T* tape = nullptr;          ///< What forward saves for backward. If null, backward recomputes it.
};

/// Each player's two value networks.
inline constexpr int most_networks = 2 * max_players;

/// One call of the operation, for networks of one shape on equally many rows. In every result, and
/// in the cotangents, one network's part follows another's.
template <class T>
struct Passes {
  Pass<T> of[most_networks];
  int count = 1;

  EMP_HD const MlpShape& shape() const { return of[0].shape; }
  EMP_HD int64_t rows() const { return of[0].rows; }
  /// Where a network's part of the jets begins.
  EMP_HD int64_t first_jet(int network) const { return network * rows() * (1 + shape().inputs); }
};

template <class T>
struct Parameters {
  MlpShape shape;
  const T* of[most_networks]{};
  int count = 1;
};

/// Backward sums fixed chunks of rows apart, so its result does not depend on the thread count.
template <class T>
struct PartialSums {
  int chunks = 0;     ///< Of each network.
  Rows<T> gradients;  ///< By the folded parameters, one row for each chunk.
};

/// Writes a row for each network.
template <class T>
void pack(const Launch& device, const Parameters<T>& parameters, Rows<T> packed);

/// Adds up each network's partial sums, and undoes the folding of the slopes.
template <class T>
void unpack_gradients(const Launch& device, const Parameters<T>& parameters,
                      const PartialSums<T>& partial, Rows<T> gradients);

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
void forward(const Passes<T>& passes, T* jets);

/// `cotangents` holds ȳ and v: [rows, 1 + inputs].
template <class T>
void backward(const Passes<T>& passes, const T* cotangents, const PartialSums<T>& partial);

}  // namespace cpu
}  // namespace emp::fused
