#pragma once

#include "emp/games/queries.hpp"

namespace emp {

/// A network input is `scale * z + offset`, or the sine of that. z is the time or a state, and is
/// named by its slot in a jet. These are the four columns of a row of the feature table.
namespace feature {
inline constexpr int slot = 0;
inline constexpr int is_sine = 1;
inline constexpr int scale = 2;
inline constexpr int offset = 3;
inline constexpr int columns = 4;
}  // namespace feature

/// What surrounds a ValueNetwork's MLP. Its rows are players times points.
template <class T>
struct Frame {
  int64_t points = 0;
  Points<T> at;
  int inputs = 0;
  PlayerRows<const T> features;
  T scale = 1;  ///< The MLP's output is multiplied by `scale + scale_rate * t`.
  T scale_rate = 0;
};

enum class FramePass : std::uint8_t {
  encode,     ///< Writes the MLP's inputs.
  add_jets,   ///< Adds the MLP's jets, in the game's units, to the target.
  pull_back,  ///< The transpose of `add_jets`: writes the MLP's cotangents.
};

template <class T>
void run(const Launch& launch, const Frame<T>& frame, FramePass pass, Rows<const T> source,
         Rows<T> target);

}  // namespace emp
