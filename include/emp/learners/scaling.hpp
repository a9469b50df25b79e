#pragma once

/// Scaling into and out of a value network, for one row.

#include <algorithm>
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
struct Scaling {
  int players = 0;
  int64_t points = 0;
  Points<T> at;
  int inputs = 0;
  PlayerRows<const T> features;
  T scale = 1;  ///< The MLP's output is multiplied by `scale + scale_rate * t`.
  T scale_rate = 0;
  int shared_states = 0;  ///< Each player's number of states, if the players share the network.
};

enum class ScalingPass : std::uint8_t {
  encode,     ///< Writes the MLP's inputs.
  add_jets,   ///< Adds the MLP's jets, in the game's units, to the target.
  pull_back,  ///< The transpose of `add_jets`: writes the MLP's cotangents.
};

template <class T, ScalingPass Pass>
struct ScalingRow {
  Scaling<T> scaling;
  Rows<const T> source;
  Rows<T> target;

  EMP_HD void operator()(int64_t row) const {
    int player = 0;
    int64_t point = row;
    for (; point >= scaling.points; point -= scaling.points) ++player;  // Faster than a division.
    if constexpr (Pass == ScalingPass::encode) {
      encode(player, *scaling.at.times[point], scaling.at.states[point], target[row]);
    } else {
      map_jet(player, *scaling.at.times[point], scaling.at.states[point], source[row], target[row]);
    }
  }

  EMP_HD void encode(int player, T time, const T* state, T* __restrict out) const {
    const T lead = tie_break(state);
    for (int input = 0; input < scaling.inputs; ++input) {
      const T* recipe = scaling.features(player, input);
      const int index = static_cast<int>(recipe[feature::slot]) - jet::gradient;
      const T scaled = argument(recipe, time, state);
      out[input] = recipe[feature::is_sine] != 0 ? std::sin(scaled) : scaled;
      if (lead == 0 || index < 0) continue;
      const int owner = std::min(index / scaling.shared_states, scaling.players - 1);
      out[input] += lead * T(scaling.players - 1 - 2 * owner);
    }
  }

  EMP_HD void map_jet(int player, T time, const T* state, const T* __restrict in,
                      T* __restrict out) const {
    const T scale = scaling.scale + scaling.scale_rate * time;
    if constexpr (Pass == ScalingPass::add_jets) {
      out[jet::value] += scale * in[0];
      out[jet::time] += scaling.scale_rate * in[0];
    } else {
      out[0] = scale * in[jet::value] + scaling.scale_rate * in[jet::time];
    }
    for (int input = 0; input < scaling.inputs; ++input) {
      const T* recipe = scaling.features(player, input);
      const int slot = static_cast<int>(recipe[feature::slot]);
      const T slope = scale * recipe[feature::scale] *
                      (recipe[feature::is_sine] != 0 ? std::cos(argument(recipe, time, state)) : 1);
      if constexpr (Pass == ScalingPass::add_jets) {
        out[slot] += slope * in[1 + input];
      } else {
        out[1 + input] = slope * in[slot];
      }
    }
  }

  EMP_HD static T argument(const T* recipe, T time, const T* state) {
    const int slot = static_cast<int>(recipe[feature::slot]);
    return recipe[feature::scale] * (slot == jet::time ? time : state[slot - jet::gradient]) +
           recipe[feature::offset];
  }

  /// Players who share a network would mirror each other for ever from identical states. So there,
  /// all see each player ahead of the next by twice this much in each scaled input.
  EMP_HD T tie_break(const T* state) const {
    for (int i = 0; i < scaling.shared_states * (scaling.players - 1); ++i) {
      if (state[i] != state[scaling.shared_states + i]) return 0;
    }
    return scaling.shared_states > 0 ? T(0.005) : 0;
  }
};

}  // namespace emp
