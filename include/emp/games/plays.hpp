#pragma once

/// Whole plays of a pair of value networks, as one kernel. A crew takes a few plays through every
/// period, so no state waits for a launch.

#include "emp/core/rows.hpp"
#include "emp/games/kernels.hpp"
#include "emp/runtime/scaling.hpp"
#include "emp/runtime/shape.hpp"

namespace emp {

/// The columns of a row of draws that says whether a player deviates, which one, until when, and
/// with what share of the controller's effort.
namespace deviation {
inline constexpr int chance = 0;
inline constexpr int player = 1;
inline constexpr int end = 2;
inline constexpr int effort = 3;
}  // namespace deviation

/// A view's row `node * count + play` belongs to that node, or to the period that begins there.
struct Plays {
  /// A value network. Of its `scaling`, the kernel fills in what depends on the points.
  struct Branch {
    Scaling<float> scaling;
    const float* packed[max_players]{};  ///< Players may share one.
  };

  MlpShape shape;
  Branch branches[2];    ///< The cost, and then the safety value. Both read the same inputs.
  int num_branches = 1;  ///< With 2, a player evades where its safety value is above `threshold`.
  float threshold = 0;

  int64_t count = 0;
  int periods = 0;
  ControlPeriod control_period;
  Rows<const float> starts;
  Rows<const float> deviations;  ///< May be null.
  float deviating_share = 0;

  int group = 1;          ///< The plays of one crew. On a GPU it is 1.
  bool is_on_gpu = true;  ///< Otherwise the networks run on the CPU's own fused kernel.
  Rows<float> workspace;  ///< For each crew, if that does not fit its own memory.

  Rows<float> times;
  Rows<float> states;
  Rows<float> controls;
  Rows<float> deviation_ends;  ///< With `deviations`: one for each play, and 0 for none.
};

/// Where each part of a crew's workspace begins, in floats.
struct PlayWorkspace {
  EMP_HD PlayWorkspace(const Plays& plays, int players, int n, int m, int num_features) {
    const int rows = players * plays.group;
    const int all = plays.num_branches * rows;
    inputs = features + rows * num_features * (1 + n);
    outputs = inputs + rows * plays.shape.inputs;
    jets = outputs + all * (1 + plays.shape.inputs);
    states = jets + all * (jet::gradient + n);
    controls = states + 2 * plays.group * n;
    zeros = controls + 2 * plays.group * m;
    layers = zeros + n;
    size = layers + (plays.is_on_gpu ? all * (plays.shape.depth + 2) * plays.shape.width : 0);
  }

  int features = 0, inputs, outputs, jets, states, controls, zeros, layers, size;
};

namespace detail {

/// The fused operation's forward pass: [rows, 1 + inputs] from [rows, inputs].
void jets_on_cpu(const MlpShape& shape, const float* packed, int rows, const float* inputs,
                 float* jets);

/// That pass on a few rows, with a task for each unit of each row. `Width` is the shape's, which
/// makes the weights' addresses constants, or 0.
template <int Width, class WeightsOf>
struct CrewPass {
  const Crew& crew;
  MlpShape shape;
  int rows;
  WeightsOf packed_of;  ///< Of a row.
  float* planes;        ///< Of [rows, width]: two that the layers take in turn, and each one's σ'.

  /// The rows of `inputs` repeat after `distinct`.
  EMP_HD void operator()(const float* inputs, int distinct, float* jets) {
    if constexpr (Width > 0) shape.width = Width;
    const PackedLayout layout{shape};
    const int width = shape.width;
    const int size = 1 + shape.inputs;
    for (int layer = 0; layer < shape.depth; ++layer) {
      crew.each(rows, width, [&](int row, int j) {
        const float* folded = packed_of(row) + layout.folded() + j;
        const float* weights = folded + shape.weights(layer);
        const float last = layer == shape.depth - 1 ? folded[shape.output_weights()] : 1;
        const float bias = folded[shape.bias(layer)];
        const float sum =
            layer == 0 ? dot(shape.inputs, inputs + row % distinct * shape.inputs, weights, width)
                       : dot(width, at(layer % 2, row), weights, width);
        float slope = 0;
        activate(bias + sum, at(1 - layer % 2, row)[j], slope);
        at(2 + layer, row)[j] = slope * last;
      });
    }
    // Each σ' becomes δ, as the last layer's has.
    for (int layer = shape.depth - 1; layer > 0; --layer) {
      crew.each(rows, width, [&](int row, int j) {
        at(1 + layer, row)[j] *=
            dot(width, at(2 + layer, row), packed_of(row) + layout.transposed(layer) + j, width);
      });
    }
    crew.each(rows, size, [&](int row, int i) {
      const float* packed = packed_of(row);
      const float* folded = packed + layout.folded();
      const bool is_value = i == 0;
      jets[row * size + i] = (is_value ? folded[shape.output_bias()] : 0) +
                             dot(width, at(is_value ? shape.depth % 2 : 2, row),
                                 is_value ? folded + shape.output_weights() : packed + i - 1,
                                 is_value ? 1 : layout.padded_inputs());
    });
  }

  EMP_HD float* at(int plane, int row) const { return planes + (plane * rows + row) * shape.width; }

  /// It loads a run of weights before it uses one, so that the waits overlap.
  EMP_HD static float dot(int count, const float* row, const float* column, int stride) {
    constexpr int run = 32;
    float sums[4]{};
    for (int first = 0; first < count; first += run) {
      float weights[run];
      EMP_UNROLL_ON_GPU
      for (int k = 0; k < run; ++k)
        weights[k] = first + k < count ? column[(first + k) * stride] : 0;
      EMP_UNROLL_ON_GPU
      for (int k = 0; k < run; ++k)
        sums[k % 4] += first + k < count ? row[first + k] * weights[k] : 0;
    }
    return sums[0] + sums[1] + (sums[2] + sums[3]);
  }

  EMP_HD void activate(float a, float& value, float& slope) const {
    if (shape.activation == Activation::tanh) {
      value = std::tanh(a);
      slope = 1 - value * value;
    } else if (shape.activation == Activation::sin) {
      value = std::sin(a);
      slope = std::cos(a);
    } else {
      value = a < 0 ? 0 : a;
      slope = a > 0 ? 1 : 0;
    }
  }
};

/// One crew's plays.
template <class G>
class PlayGroup {
 public:
  EMP_HD PlayGroup(const Model<G>& model, const Plays& plays, int64_t group, const Crew& crew)
      : model_(model),
        plays_(plays),
        crew_(crew),
        first_(group * plays.group),
        parts_(plays, players, n, m, num_features<G>),
        memory_(plays.workspace.data != nullptr ? plays.workspace[group] : crew.memory<float>()) {}

  EMP_HD void play() const {
    crew_.each(size_, n,
               [&](int row, int i) { states(0)[row][i] = plays_.starts[first_ + row][i]; });
    crew_.each(n, [&](int i) { memory_[parts_.zeros + i] = 0; });
    float last_end = 0;
    if (plays_.deviations.data != nullptr) {
      for (int row = 0; row < size_; ++row) last_end = std::max(last_end, deviation_end(row));
      crew_.each(size_,
                 [&](int row) { *plays_.deviation_ends[first_ + row] = deviation_end(row); });
    }
    for (int k = 0; k <= plays_.periods; ++k) {
      const auto time = static_cast<float>(k * plays_.control_period.duration);
      const Points<float> at{{&time}, {states(k).data, n}};
      if (k < plays_.periods) {
        find_jets(at);
        choose_controls(at);
        if (time < last_end) deviate(at);
        ask(Advance<float>{at, {controls(0).data, m}, plays_.control_period, states(k + 1)});
      }
      record(k, time);
    }
  }

 private:
  static constexpr int players = num_players<G>;
  static constexpr int n = num_states<G>;
  static constexpr int m = num_controls<G>;
  static constexpr int jet_size = jet::gradient + n;

  EMP_HD Rows<float> states(int node) const {
    return {memory_ + parts_.states + node % 2 * size_ * n, n};
  }
  /// Those that are played, and the idle ones.
  EMP_HD Rows<float> controls(int which) const {
    return {memory_ + parts_.controls + which * size_ * m, m};
  }
  EMP_HD PlayerRows<float> jets(int branch) const {
    return {memory_ + parts_.jets + branch * players * size_ * jet_size, size_ * jet_size,
            jet_size};
  }

  template <class Query>
  EMP_HD void ask(const Query& query) const {
#ifdef __CUDACC__
    crew_.each(size_, [&](int row) { answer(model_, query, row); });
#else
    const GameKernel<G, Query> kernel{model_, query};  // Its code is there already.
    run_rows<GameKernel<G, Query> >(&kernel, 0, size_);
#endif
  }

#ifdef __CUDACC__
  /// The players search side by side.
  EMP_HD void ask(const OptimalControls<float>& query) const {
    crew_.apart(players, [&](int player) {
      for_each_player<G>([&](auto number) {
        if (player == decltype(number)::value)
          answer_for<decltype(number)::value>(model_, query, 0);
      });
    });
  }
#endif

  template <ScalingPass Pass>
  EMP_HD ScalingRow<float, Pass> scaling(int branch, const Points<float>& at) const {
    constexpr int width = num_features<G> * (1 + n);
    ScalingRow<float, Pass> row{plays_.branches[branch].scaling};
    row.scaling.at = at;
    row.scaling.own_features = {memory_ + parts_.features, size_ * width, width};
    return row;
  }

  EMP_HD void find_jets(const Points<float>& at) const {
    constexpr int width = num_features<G> * (1 + n);
    const int inputs = plays_.shape.inputs;
    const int rows = players * size_;
    if constexpr (num_features<G> > 0)
      ask(Features<float>{at.states, {memory_ + parts_.features, size_ * width, width}});
    const auto encoder = scaling<ScalingPass::encode>(0, at);
    crew_.each(rows, inputs, [&](int row, int input) {
      memory_[parts_.inputs + row * inputs + input] = encoder.encoded(
          row / size_, row % size_, input, encoder.tie_break(at.states[row % size_]));
    });
    run_networks();

    crew_.each(plays_.num_branches * rows * jet_size, [&](int i) { memory_[parts_.jets + i] = 0; });
    if (plays_.branches[0].scaling.scale_rate != 0) ask(TerminalCosts<float>{at.states, jets(0)});
    crew_.each(plays_.num_branches, rows, [&](int branch, int row) {
      scaling<ScalingPass::add_jets>(branch, at)
          .map_jet(row / size_, row % size_,
                   memory_ + parts_.outputs + (branch * rows + row) * (1 + inputs),
                   jets(branch)(row / size_, row % size_));
    });
  }

  EMP_HD void run_networks() const {
    const MlpShape& shape = plays_.shape;
    const int rows = players * size_;
    const float* inputs = memory_ + parts_.inputs;
    float* outputs = memory_ + parts_.outputs;
    const auto packed_of = [&](int row) {
      return plays_.branches[row / rows].packed[row % rows / size_];
    };
#ifndef __CUDACC__
    if (!plays_.is_on_gpu) {
      const int together = packed_of(0) == packed_of(rows - 1) ? rows : size_;
      for (int row = 0; row < plays_.num_branches * rows; row += together) {
        jets_on_cpu(shape, packed_of(row), together, inputs + row % rows * shape.inputs,
                    outputs + row * (1 + shape.inputs));
      }
      return;
    }
#endif
    const auto pass = [&]<int Width>() {
      CrewPass<Width, decltype(packed_of)>{crew_, shape, plays_.num_branches * rows, packed_of,
                                           memory_ + parts_.layers}(inputs, rows, outputs);
    };
#ifdef __CUDACC__
    if (shape.width == MlpShape().width) return pass.template operator()<MlpShape{}.width>();
#endif
    pass.template operator()<0>();
  }

  EMP_HD void choose_controls(const Points<float>& at) const {
    const PlayerRows<float> cost = jets(0);
    ask(OptimalControls<float>{
        at,
        {cost.data + jet::gradient, cost.player_stride, jet_size},
        {plays_.num_branches > 1 ? jets(1).data : nullptr, cost.player_stride, jet_size},
        plays_.threshold,
        controls(0)});
  }

  EMP_HD float deviation_end(int row) const {
    const float* draws = plays_.deviations[first_ + row];
    return draws[deviation::chance] < plays_.deviating_share ? draws[deviation::end] : 0;
  }

  EMP_HD void deviate(const Points<float>& at) const {
    ask(OptimalControls<float>{at, {memory_ + parts_.zeros}, {}, 0, controls(1)});
    crew_.each(size_, [&](int row) {
      if (*at.times[row] >= deviation_end(row)) return;
      const float* draws = plays_.deviations[first_ + row];
      for_each_player<G>([&](auto number) {
        constexpr int player = decltype(number)::value;
        constexpr int first = decltype(G::controls)::template offset<player>;
        constexpr int count = decltype(G::controls)::template count<player>;
        if (player != players - 1 - static_cast<int>(draws[deviation::player] * players)) return;
        for (int j = first; j < first + count; ++j) {
          const float idle = controls(1)[row][j];
          float& played = controls(0)[row][j];
          played = clamp(idle + draws[deviation::effort] * (played - idle),
                         static_cast<float>(model_.lowest_control[j]),
                         static_cast<float>(model_.highest_control[j]));
        }
      });
    });
  }

  EMP_HD void record(int node, float time) const {
    crew_.each(size_, 1 + n + (node < plays_.periods ? m : 0), [&](int row, int i) {
      const int64_t place = node * plays_.count + first_ + row;
      if (i < n) {
        plays_.states[place][i] = states(node)[row][i];
      } else if (i == n) {
        *plays_.times[place] = time;
      } else {
        plays_.controls[place][i - n - 1] = controls(0)[row][i - n - 1];
      }
    });
  }

  const Model<G>& model_;
  const Plays& plays_;
  const Crew& crew_;
  int64_t first_;
#ifdef __CUDACC__
  static constexpr int size_ = 1;  // As a constant, it spares each task several divisions.
#else
  int size_ = static_cast<int>(std::min<int64_t>(plays_.group, plays_.count - first_));
#endif
  PlayWorkspace parts_;
  float* memory_;
};

template <class G>
struct PlayKernel {
  Model<G> model;
  Plays plays;
  CrewPlan crew_plan;

  EMP_HD void operator()(int64_t group, const Crew& crew) const {
    PlayGroup<G>(model, plays, group, crew).play();
  }
};

}  // namespace detail
}  // namespace emp
