#pragma once

/// The pieces of a matrix product in a GPU thread's registers.

#include "emp/core/portable.hpp"

namespace emp {

/// Four neighbours in a row, which move in one instruction.
struct alignas(16) [[gnu::may_alias]] Quad {
  float at[4];
};

EMP_HD inline Quad& quad(float* first) { return *reinterpret_cast<Quad*>(first); }
EMP_HD inline Quad quad(const float* first) { return *reinterpret_cast<const Quad*>(first); }

template <class Cell>
EMP_HD Quad make_quad(const Cell& cell) {
  return {{cell(0), cell(1), cell(2), cell(3)}};
}
EMP_HD inline void add_scaled(Quad& sum, float factor, Quad b) {
  sum = make_quad([&](int c) { return sum.at[c] + factor * b.at[c]; });
}

struct QuadTile {
  Quad rows[4];
};

/// Four rows of `left` times four columns of `right`. It reads whole quads of `left`, and as many
/// rows of `right`.
EMP_HD inline QuadTile product_tile(const float* left, int left_stride, const float* right,
                                    int right_stride, int inner) {
  QuadTile sums{};
  EMP_UNROLL_FOUR_ON_GPU
  for (int k = 0; k < inner; k += 4) {
    Quad b[4];
    EMP_UNROLL_ON_GPU
    for (int j = 0; j < 4; ++j) b[j] = quad(right + (k + j) * right_stride);
    EMP_UNROLL_ON_GPU
    for (int i = 0; i < 4; ++i) {
      const Quad a = quad(left + i * left_stride + k);
      EMP_UNROLL_ON_GPU
      for (int j = 0; j < 4; ++j) add_scaled(sums.rows[i], a.at[j], b[j]);
    }
  }
  return sums;
}

/// The same for four columns of `left`, transposed.
EMP_HD inline QuadTile outer_product_tile(const float* left, int left_stride, const float* right,
                                          int right_stride, int inner) {
  QuadTile sums{};
  EMP_UNROLL_FOUR_ON_GPU
  for (int k = 0; k < inner; ++k) {
    const Quad a = quad(left + k * left_stride);
    const Quad b = quad(right + k * right_stride);
    EMP_UNROLL_ON_GPU
    for (int i = 0; i < 4; ++i) add_scaled(sums.rows[i], a.at[i], b);
  }
  return sums;
}

}  // namespace emp
