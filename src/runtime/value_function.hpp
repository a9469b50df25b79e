#pragma once

#include <array>

#include "emp/runtime/scaling.hpp"
#include "runtime/facts.hpp"
#include "runtime/network.hpp"

namespace emp::runtime {

/// A few points, in the networks' precision.
struct Block {
  static constexpr int most_rows = 16;

  int rows = 0;
  Points<float> at;
  PlayerRows<const float> own_features;

  static constexpr int64_t bytes(const Facts& facts) {
    return Scratch::bytes_for(
        int64_t{most_rows} * (1 + facts.states) * (1 + facts.players * facts.features) / 2, 3);
  }

  /// Times are cut at the horizon. With `recedes` they are zero, and the states are recentred.
  template <class Physics>
  Block(const Physics& physics, int count, Rows<const double> times, const double* states,
        bool recedes, Scratch& scratch)
      : rows(count) {
    const Facts& facts = physics.facts;
    const int n = facts.states;
    auto* own_times = scratch.take<float>(rows);
    auto* own_states = scratch.take<float>(rows * n);
    for (int row = 0; row < rows; ++row) {
      own_times[row] = recedes ? 0 : static_cast<float>(std::min(*times[row], facts.horizon));
      for (int i = 0; i < n; ++i) {
        own_states[row * n + i] = static_cast<float>(recedes ? facts.recentred(states + row * n, i)
                                                             : states[row * n + i]);
      }
    }
    at = {{own_times, 1}, {own_states, n}};
    if (facts.features == 0) return;
    const int size = facts.features * (1 + n);
    auto* features = scratch.take<float>(facts.players * rows * size);
    physics.run(rows, Features<float>{at.states, {features, rows * size, size}});
    own_features = {features, rows * size, size};
  }

  /// Room for every player's jets.
  PlayerRows<float> zero_jets(const Facts& facts, Scratch& scratch) const {
    const int size = jet::gradient + facts.states;
    auto* jets = scratch.take<float>(facts.players * rows * size);
    std::fill_n(jets, facts.players * rows * size, 0.0F);
    return {jets, rows * size, size};
  }
  static constexpr int64_t jet_bytes(const Facts& facts) {
    return Scratch::bytes_for(int64_t{most_rows} * facts.players * (2 + facts.states) / 2, 1);
  }
};

/// Calls `body(first, count)` for each block's part of the rows.
template <class Body>
void in_blocks(int64_t rows, const Body& body) {
  for (int64_t first = 0; first < rows; first += Block::most_rows)
    body(first, static_cast<int>(std::min<int64_t>(rows - first, Block::most_rows)));
}

/// A trained ValueNetwork.
struct ValueFunction {
  MlpShape shape;
  std::array<const float*, max_players> packed{};  ///< Players may share one.
  const float* features = nullptr;                 ///< See `scaling.hpp`: [players, inputs, 4].
  float scale = 1;
  bool vanishes_at_horizon = false;  ///< It is then added to what is known there.
  int shared_states = 0;

  constexpr int64_t bytes(const Facts& facts) const {
    return NetworkPass::bytes(shape) +
           Scratch::bytes_for(int64_t{Block::most_rows} * facts.players * (1 + shape.inputs), 2);
  }

  /// Adds to the jets of `count` players from `first` on. Without `finds_gradient`, only their
  /// values have a meaning.
  void add_jets(const Facts& facts, const Block& block, int first, int count,
                PlayerRows<float> jets, bool finds_gradient, Scratch scratch) const {
    const int size = shape.inputs;
    const Scaling<float> scaling{
        .players = facts.players,
        .at = block.at,
        .inputs = size,
        .features = {features, size * feature::columns, feature::columns},
        .scale = scale,
        .scale_rate = vanishes_at_horizon ? static_cast<float>(-scale / facts.horizon) : 0,
        .shared_states = shared_states,
        .states = facts.states,
        .own_features = block.own_features};
    auto* inputs = scratch.take<float>(count * block.rows * size);
    auto* outputs = scratch.take<float>(count * block.rows * (1 + size));
    for (int i = 0; i < count * block.rows; ++i) {
      ScalingRow<float, ScalingPass::encode>{scaling}.encode(first + i / block.rows, i % block.rows,
                                                             inputs + i * size);
    }
    const int together = packed[first] == packed[first + count - 1] ? count : 1;
    for (int i = 0; i < count; i += together) {
      run(NetworkPass{shape, packed[first + i], together * block.rows,
                      inputs + i * block.rows * size, outputs + i * block.rows * (1 + size),
                      finds_gradient},
          scratch);
    }
    ScalingRow<float, ScalingPass::add_jets> adder{scaling};
    if (!finds_gradient) adder.scaling.inputs = 0;
    for (int i = 0; i < count * block.rows; ++i) {
      const int player = first + i / block.rows;
      adder.map_jet(player, i % block.rows, outputs + i * (1 + size), jets(player, i % block.rows));
    }
  }
};

}  // namespace emp::runtime
