#pragma once

#include "emp/core/portable.hpp"

namespace emp {

/// A view of rows of contiguous numbers. A stride of zero repeats one row.
template <class T>
struct Rows {
  T* data = nullptr;
  int64_t stride = 0;

  EMP_HD T* operator[](int64_t row) const { return data + row * stride; }
};

/// A view of one set of rows for each player.
template <class T>
struct PlayerRows {
  T* data = nullptr;
  int64_t player_stride = 0;
  int64_t stride = 0;

  EMP_HD T* operator()(int player, int64_t row) const {
    return data + player * player_stride + row * stride;
  }
};

}  // namespace emp
