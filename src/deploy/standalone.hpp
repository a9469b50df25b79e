#pragma once

/// What an exported controller runs: EMP's networks in scalar code, on the stack alone.

#include <algorithm>
#include <array>
#include <limits>
#include <span>
#include <string_view>

#include "emp/config/range.hpp"
#include "emp/deploy/status.hpp"
#include "emp/games/optimal_control.hpp"
#include "learners/scaling.hpp"
#include "nets/shape.hpp"

namespace emp::standalone {

/// Writes y and then ∇ₓy.
template <MlpShape Shape>
void network_jet(const float* parameters, const float* inputs, float* jet) {
  constexpr int widest = std::max(Shape.inputs, Shape.width);
  std::array<std::array<float, Shape.width>, Shape.depth> slopes{};
  std::array<float, widest> carried{};
  std::copy_n(inputs, Shape.inputs, carried.begin());
  for (int layer = 0; layer < Shape.depth; ++layer) {
    std::array<float, Shape.width> sums{};
    std::copy_n(parameters + Shape.bias(layer), Shape.width, sums.begin());
    for (int i = 0; i < Shape.fan_in(layer); ++i) {
      for (int j = 0; j < Shape.width; ++j)
        sums[j] += carried[i] * parameters[Shape.weights(layer) + i * Shape.width + j];
    }
    const float gain = Shape.adaptive_slope ? parameters[Shape.slope(layer)] : 1;
    for (int j = 0; j < Shape.width; ++j) {
      const auto a = Dual<float, 1>::variable(sums[j], 0) * gain;
      const auto h = Shape.activation == Activation::tanh  ? tanh(a)
                     : Shape.activation == Activation::sin ? sin(a)
                                                           : max(a, 0);
      carried[j] = h.value;
      slopes[layer][j] = h.d[0];
    }
  }

  jet[0] = parameters[Shape.output_bias()];
  for (int j = 0; j < Shape.width; ++j)
    jet[0] += carried[j] * parameters[Shape.output_weights() + j];
  std::copy_n(parameters + Shape.output_weights(), Shape.width, carried.begin());
  for (int layer = Shape.depth - 1; layer >= 0; --layer) {
    for (int j = 0; j < Shape.width; ++j) slopes[layer][j] *= carried[j];
    for (int i = 0; i < Shape.fan_in(layer); ++i) {
      carried[i] = 0;
      for (int j = 0; j < Shape.width; ++j)
        carried[i] += slopes[layer][j] * parameters[Shape.weights(layer) + i * Shape.width + j];
    }
  }
  std::copy_n(carried.begin(), Shape.inputs, jet + 1);
}

/// A or B.
struct Branch {
  std::array<const float*, max_players> parameters;  ///< Only the first, if the players share it.
  const float* features;
  float scale;
  bool meets_terminal_cost;
};

/// One number of the game's settings. A list has one for each of its items.
struct Setting {
  std::string_view key;
  double value;
};

/// Stands in for the config's Binder in a game's `parameters`.
struct SettingsReader {
  std::span<const Setting> settings;

  template <class Number>
  void operator()(std::string_view key, Number& value, Range /*range*/ = {}) const {
    if constexpr (std::is_arithmetic_v<Number>) {
      value = static_cast<Number>(std::ranges::find(settings, key, &Setting::key)->value);
    } else {
      read_column(key, Number::first_key, value.first);
      value.size = read_column(key, Number::second_key, value.second);
    }
  }
  /// Of a Table or a Path. Returns its length.
  int read_column(std::string_view key, std::string_view column, double* target) const {
    int size = 0;
    for (const auto& [name, number] : settings) {
      if (name.starts_with(key) && name.size() == key.size() + 1 + column.size() &&
          name[key.size()] == '.' && name.ends_with(column))
        target[size++] = number;
    }
    return size;
  }
  template <int N>
  void operator()(std::string_view key, Vec<double, N>& values, Range /*range*/ = {}) const {
    for (int i = 0; i < N; ++i)
      values[i] = std::ranges::find(settings, key, &Setting::key)[i].value;
  }
};

template <class G>
struct Answer {
  QueryStatus status = QueryStatus::invalid;
  double value = 0;   ///< B: the player's cost to go.
  double safety = 0;  ///< A: the largest constraint value still to come. Positive is unsafe.
  std::array<double, num_states<G>> gradient{};  ///< Of the value, by the joint state.
  /// The player's own. If it has fewer than another player, the rest are zero.
  std::array<double, G::controls.most> controls{};
};

template <class G, MlpShape Shape>
struct Controller {
  using State = std::array<double, num_states<G>>;
  using Jet = std::array<float, jet::gradient + num_states<G>>;

  Model<G> model;
  double horizon;
  State domain_lower;
  State domain_upper;
  Branch cost;
  Branch safety;
  bool plays_safety_branch;
  double safety_threshold;

  Controller with(std::span<const Setting> settings) const {
    Controller result = *this;
    const SettingsReader reader{settings};
    if constexpr (requires { result.model.game.parameters(reader); })
      result.model.game.parameters(reader);
    return result;
  }

  Answer<G> query(int player, double time, const State& state) const {
    Answer<G> answer{status_of(player >= 0 && player < num_players<G>, time, horizon, num_states<G>,
                               state.data(), domain_lower.data(), domain_upper.data())};
    if (answer.status == QueryStatus::invalid) {
      answer.value = answer.safety = std::numeric_limits<double>::quiet_NaN();
      answer.gradient.fill(answer.value);
      answer.controls.fill(answer.value);
      return answer;
    }
    const auto t = static_cast<float>(std::min(time, horizon));
    std::array<float, num_states<G>> x{};
    std::ranges::transform(state, x.begin(),
                           [](double entry) { return static_cast<float>(entry); });

    const Jet b = jet_of(cost, player, t, x.data());
    const Jet a = jet_of(safety, player, t, x.data());
    answer.value = b[jet::value];
    std::copy_n(b.begin() + jet::gradient, num_states<G>, answer.gradient.begin());
    answer.safety =
        std::max(a[jet::value], model
                                    .constraint(player, Plain<float>(t),
                                                as_constants<Plain<float>, num_states<G>>(x.data()))
                                    .value);

    const bool evades = plays_safety_branch && a[jet::value] > safety_threshold;
    const float* costate = (evades ? a : b).data() + jet::gradient;
    std::array<float, num_controls<G>> joint{};
    for_each_player<G>([&](auto number) {
      constexpr int seat = decltype(number)::value;
      if (seat != player) return;
      optimal_control<seat>(model, t, x.data(), costate, !evades, joint.data());
      std::copy_n(joint.begin() + G::controls.template offset<seat>, G::controls.counts[seat],
                  answer.controls.begin());
    });
    return answer;
  }

  Jet jet_of(const Branch& branch, int player, float time, const float* state) const {
    Jet result{};
    if (branch.meets_terminal_cost) {
      const auto g = model.game.terminal_cost(
          player, as_variables<Dual<float, num_states<G>>, num_states<G>>(state));
      result[jet::value] = g.value;
      std::copy_n(g.d.items, num_states<G>, result.begin() + jet::gradient);
    }
    const bool is_shared = branch.parameters[1] == nullptr;
    std::array<float, 1 + num_features<G> * (1 + num_states<G>)> own_features{};
    if constexpr (num_features<G> > 0)
      write_features(model.game, player, state, own_features.data());
    const Scaling<float> scaling{
        .players = num_players<G>,
        .points = 1,
        .at = {{&time}, {state}},
        .inputs = Shape.inputs,
        .features = {branch.features, Shape.inputs * feature::columns, feature::columns},
        .scale = branch.scale,
        .scale_rate = branch.meets_terminal_cost ? static_cast<float>(-branch.scale / horizon) : 0,
        .shared_states = is_shared && num_players<G> > 1 ? num_states<G> / num_players<G> : 0,
        .states = num_states<G>,
        .own_features = {own_features.data()}};
    std::array<float, Shape.inputs> inputs{};
    std::array<float, 1 + Shape.inputs> outputs{};
    ScalingRow<float, ScalingPass::encode>{scaling, {}, {inputs.data()}}(player);
    network_jet<Shape>(branch.parameters[is_shared ? 0 : player], inputs.data(), outputs.data());
    ScalingRow<float, ScalingPass::add_jets>{scaling, {outputs.data()}, {result.data()}}(player);
    return result;
  }
};

}  // namespace emp::standalone
