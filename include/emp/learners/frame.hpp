#pragma once

/// Scaling into and out of a value network, for one row.

#include <cmath>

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
  int shared_states = 0;  ///< Each player's number of states, if the players share the network.
};

enum class FramePass : std::uint8_t {
  encode,     ///< Writes the MLP's inputs.
  add_jets,   ///< Adds the MLP's jets, in the game's units, to the target.
  pull_back,  ///< The transpose of `add_jets`: writes the MLP's cotangents.
};

template <class T, FramePass Pass>
struct FrameRow {
  Frame<T> frame;
  Rows<const T> source;
  Rows<T> target;

  EMP_HD void operator()(int64_t row) const {
    const int player = row < frame.points ? 0 : 1;
    const int64_t point = row - player * frame.points;
    const T time = *frame.at.times[point];
    const T* state = frame.at.states[point];
    const T scale = frame.scale + frame.scale_rate * time;
    const T* __restrict in = source[row];
    T* __restrict out = target[row];

    const T lead = Pass == FramePass::encode ? tie_break(state) : 0;

    if constexpr (Pass == FramePass::add_jets) {
      out[jet::value] += scale * in[0];
      out[jet::time] += frame.scale_rate * in[0];
    } else if constexpr (Pass == FramePass::pull_back) {
      out[0] = scale * in[jet::value] + frame.scale_rate * in[jet::time];
    }
    for (int input = 0; input < frame.inputs; ++input) {
      const T* recipe = frame.features(player, input);
      const int slot = static_cast<int>(recipe[feature::slot]);
      const bool is_sine = recipe[feature::is_sine] != 0;
      const auto argument = [&] {
        return recipe[feature::scale] * (slot == jet::time ? time : state[slot - jet::gradient]) +
               recipe[feature::offset];
      };
      if constexpr (Pass == FramePass::encode) {
        out[input] = is_sine ? std::sin(argument()) : argument();
        if (lead != 0 && slot != jet::time)
          out[input] += slot - jet::gradient < frame.shared_states ? lead : -lead;
      } else {
        const T slope = scale * recipe[feature::scale] * (is_sine ? std::cos(argument()) : 1);
        if constexpr (Pass == FramePass::add_jets) {
          out[slot] += slope * in[1 + input];
        } else {
          out[1 + input] = slope * in[slot];
        }
      }
    }
  }

  /// Players who share a network would mirror each other for ever from identical states. So there,
  /// both see the first player ahead by this much in each scaled input.
  EMP_HD T tie_break(const T* state) const {
    for (int i = 0; i < frame.shared_states; ++i) {
      if (state[i] != state[frame.shared_states + i]) return 0;
    }
    return frame.shared_states > 0 ? T(0.005) : 0;
  }
};

}  // namespace emp
