#pragma once

#include <algorithm>
#include <array>
#include <numeric>
#include <span>

#include "nets/fused.hpp"

namespace emp::fused::cpu {

/// The rows of a tile that a pass works on, in the order in which it takes them.
struct TileRows {
  int64_t first = 0;
  int count = 0;
  int directed = 0;  ///< This many come first, and have a direction v.
  std::array<int, tile_rows> offsets{};

  static TileRows all(int64_t tile, int64_t rows) {
    const int64_t first = tile * tile_rows;
    TileRows chosen{first, static_cast<int>(std::min<int64_t>(tile_rows, rows - first))};
    std::iota(chosen.offsets.begin(), chosen.offsets.end(), 0);
    return chosen;
  }

  /// Those that add to the gradient. Losses often read only a network's value, which takes a
  /// quarter of backward's products, or only the larger of two networks.
  template <class T>
  TileRows with_cotangents(Rows<const T> cotangents) const {
    const auto has_direction = [&](int row) {
      const std::span direction(cotangents[first + row] + 1, cotangents.stride - 1);
      return std::ranges::any_of(direction, [](T entry) { return entry != 0; });
    };
    TileRows chosen{first};
    std::array<int, tile_rows> undirected{};
    int waiting = 0;
    for (int row = 0; row < count; ++row) {
      if (has_direction(row)) {
        chosen.offsets[chosen.directed++] = row;
      } else if (*cotangents[first + row] != 0) {
        undirected[waiting++] = row;
      }
    }
    std::copy_n(undirected.begin(), waiting, chosen.offsets.begin() + chosen.directed);
    chosen.count = chosen.directed + waiting;
    return chosen;
  }

  int64_t operator[](int64_t i) const { return first + offsets[i]; }

  bool are_in_place() const {
    for (int i = 0; i < count; ++i) {
      if (offsets[i] != i) return false;
    }
    return true;
  }
};

}  // namespace emp::fused::cpu
