#pragma once

/// Scaling into and out of a value network, for one row.

#include <algorithm>
#include <cmath>

#include "emp/games/queries.hpp"

namespace emp {

/// A network input is `scale * z + offset`, or the sine of that. z is the time or a state, named by
/// its slot in a jet, or else one of the game's own features, which count down from slot -1. These
/// are the four columns of a row of the feature table.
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
  int states = 0;
  PlayerRows<const T> own_features;  ///< See `Features`. Null if the game has none.
};

enum class ScalingPass : std::uint8_t {
  encode,     ///< Writes the MLP's inputs.
  add_jets,   ///< Adds the MLP's jets, in the game's units, to the target.
  pull_back,  ///< The transpose of `add_jets`: writes the MLP's cotangents.
};

template <class T, ScalingPass Pass>
struct ScalingRow {
  Scaling<T> scaling;

  /// The value and gradient of the feature in a negative slot.
  EMP_HD const T* own_feature(int player, int64_t point, int slot) const {
    return scaling.own_features(player, point) + (-1 - slot) * (1 + scaling.states);
  }

  EMP_HD void encode(int player, int64_t point, T* __restrict out) const {
    const T lead = tie_break(scaling.at.states[point]);
    for (int input = 0; input < scaling.inputs; ++input)
      out[input] = encoded(player, point, input, lead);
  }

  /// One input. `lead` is the point's `tie_break`.
  EMP_HD T encoded(int player, int64_t point, int input, T lead) const {
    const T* recipe = scaling.features(player, input);
    const auto slot = static_cast<int>(recipe[feature::slot]);
    const T scaled =
        slot < 0
            ? recipe[feature::scale] * *own_feature(player, point, slot) + recipe[feature::offset]
            : argument(recipe, *scaling.at.times[point], scaling.at.states[point]);
    const T value = recipe[feature::is_sine] != 0 ? std::sin(scaled) : scaled;
    if (lead == 0 || slot < jet::gradient) return value;
    const int owner = std::min((slot - jet::gradient) / scaling.shared_states, scaling.players - 1);
    return value + lead * T(scaling.players - 1 - 2 * owner);
  }

  EMP_HD void map_jet(int player, int64_t point, const T* __restrict in, T* __restrict out) const {
    const T time = *scaling.at.times[point];
    const T* state = scaling.at.states[point];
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
      if (slot < 0) {
        map_feature(slope, own_feature(player, point, slot) + 1, input, in, out);
      } else if constexpr (Pass == ScalingPass::add_jets) {
        out[slot] += slope * in[1 + input];
      } else {
        out[1 + input] = slope * in[slot];
      }
    }
  }

  /// The chain rule through one of the game's own features.
  EMP_HD void map_feature(T slope, const T* gradient, int input, const T* __restrict in,
                          T* __restrict out) const {
    if constexpr (Pass == ScalingPass::pull_back) out[1 + input] = 0;
    for (int i = 0; i < scaling.states; ++i) {
      if constexpr (Pass == ScalingPass::add_jets) {
        out[jet::gradient + i] += slope * gradient[i] * in[1 + input];
      } else {
        out[1 + input] += slope * gradient[i] * in[jet::gradient + i];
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
