#pragma once

/// The fused operation of `fused.hpp` for one CUDA thread block.
///
/// A block takes tiles of rows in turn, and keeps the weights and a tile's activations in shared
/// memory. A thread computes 4 × 4 cells of each product in registers. The arithmetic is FP32: the
/// Bellman loss differences values 0.02 s apart, which TF32's 10 bits cannot resolve.
///
/// The code knows CUDA only through its `Thread` parameter, so the tests also run it on CPU
/// threads.

#include <algorithm>
#include <cmath>

#include "nets/fused.hpp"
#include "nets/quad.hpp"

namespace emp::fused::gpu {

/// Where each part of a block's shared memory starts, in floats.
struct SharedLayout {
  MlpShape shape;
  int tile_rows = 0;
  bool holds_weights = false;
  bool is_backward = false;

  /// Rows are 4 floats longer than their content, so that a column spreads over the banks.
  EMP_HD static constexpr int stride(int columns) { return columns + 4; }
  EMP_HD constexpr int plane() const { return tile_rows * stride(shape.width); }
  EMP_HD constexpr int input_plane() const {
    return tile_rows * stride(PackedLayout{shape}.padded_inputs());
  }

  EMP_HD constexpr int inputs() const { return holds_weights ? PackedLayout{shape}.size() : 0; }
  EMP_HD constexpr int tape() const { return inputs() + input_plane(); }
  EMP_HD constexpr int directions() const {
    return tape() + shape.depth * tape_planes(shape.activation) * plane();
  }
  EMP_HD constexpr int tangents() const { return directions() + input_plane(); }
  EMP_HD constexpr int seeds() const { return tangents() + 2 * plane(); }
  EMP_HD constexpr int size() const { return is_backward ? seeds() + tile_rows : directions(); }
};

/// What a kernel is launched with.
struct Job {
  Passes<float> passes;
  SharedLayout shared;
  int blocks = 0;                     ///< Of each network.
  float* jets = nullptr;              ///< Forward's result.
  const float* cotangents = nullptr;  ///< Backward's input...
  Rows<float> gradients;              ///< ...and its result, one row for each block.
};

/// Chooses the tile and the grid for a GPU. It has no blocks if the network does not fit.
inline Job plan(const Passes<float>& passes, bool is_backward, int shared_bytes,
                int multiprocessors) {
  const Pass<float>& pass = passes.of[0];
  // Small batches take small tiles, so that they still spread over the whole GPU.
  int largest = 16;
  while (largest * pass.shape.width < 4096 &&
         int64_t{largest} * multiprocessors < passes.count * pass.rows)
    largest *= 2;
  for (const bool holds_weights : {true, false}) {
    for (int rows = largest; rows >= (holds_weights ? largest / 2 : 8); rows /= 2) {
      const SharedLayout shared{pass.shape, rows, holds_weights, is_backward};
      const int bytes = shared.size() * static_cast<int>(sizeof(float));
      if (bytes > shared_bytes) continue;
      const int64_t tiles = std::max<int64_t>(1, (pass.rows + rows - 1) / rows);
      const int resident = multiprocessors * std::min(shared_bytes / bytes, 2);
      return {.passes = passes,
              .shared = shared,
              .blocks = static_cast<int>(std::clamp<int64_t>(resident / passes.count, 1, tiles))};
    }
  }
  return {};
}

/// `Thread` has `index`, `count`, `block` and `synchronise()`.
template <int Width, bool HoldsWeights, class Thread>
class Block {
 public:
  EMP_HD Block(const Job& job, const Thread& thread, float* memory)
      : job_(job),
        thread_(thread),
        network_(thread.block / job.blocks),
        pass_(job.passes.of[network_]),
        shape_(job.passes.shape()),
        layout_{shape_},
        rows_(job.shared.tile_rows),
        memory_(memory),
        packed_(HoldsWeights ? memory : pass_.packed),
        folded_(packed_ + layout_.folded()) {}

  EMP_HD void forward() const {
    load_weights();
    for_each_tile([&](int64_t first_row) {
      fill_tape(first_row);
      write_jets(first_row);
    });
  }

  EMP_HD void backward() const {
    float* gradient = job_.gradients[thread_.block];
    share_out(shape_.num_parameters(), [&](int i) { gradient[i] = 0; });
    load_weights();
    for_each_tile([&](int64_t first_row) {
      const int size = 1 + shape_.inputs;
      const float* cotangents = job_.cotangents + job_.passes.first_jet(network_);
      load_rows(cotangents + 1, size, first_row, memory_ + job_.shared.directions());
      share_out(rows_, [&](int row) {
        seeds()[row] = first_row + row < pass_.rows ? cotangents[(first_row + row) * size] : 0;
      });
      fill_tape(first_row);
      tangent_pass(gradient);
      reverse_pass(gradient);
    });
  }

 private:
  static constexpr int stride = SharedLayout::stride(Width);

  /// One layer's planes, and all that depends on the activation.
  struct Layer {
    Activation activation;
    float* values;  // h. For sin, σ' and g follow δ.
    int plane;

    EMP_HD float* deltas() const { return values + plane; }  // δ, until ā takes its place.

    EMP_HD void activate(int at, Quad a) const {
      if (activation == Activation::sin) {
        quad(values + 2 * plane + at) = make_quad([&](int c) { return std::cos(a.at[c]); });
        quad(values + at) = make_quad([&](int c) { return std::sin(a.at[c]); });
      } else if (activation == Activation::tanh) {
        quad(values + at) = make_quad([&](int c) { return std::tanh(a.at[c]); });
      } else {
        quad(values + at) = make_quad([&](int c) { return a.at[c] < 0 ? 0 : a.at[c]; });
      }
    }

    EMP_HD Quad slope(int at) const {
      if (activation == Activation::sin) return quad(values + 2 * plane + at);
      const Quad h = quad(values + at);
      if (activation == Activation::tanh)
        return make_quad([&](int c) { return 1 - h.at[c] * h.at[c]; });
      return make_quad([&](int c) { return h.at[c] > 0 ? 1.0F : 0.0F; });
    }

    EMP_HD void store_adjoint(int at, Quad adjoint) const {
      quad(deltas() + at) = times(slope(at), adjoint);
      if (activation == Activation::sin) quad(values + 3 * plane + at) = adjoint;
    }

    /// σ''(a) ⊙ g.
    EMP_HD Quad curvature(int at) const {
      if (activation == Activation::relu) return {};
      const bool is_sine = activation == Activation::sin;
      const Quad product = times(quad(values + at), quad(values + (is_sine ? 3 : 1) * plane + at));
      return make_quad([&](int c) { return (is_sine ? -1.0F : -2.0F) * product.at[c]; });
    }
  };

  EMP_HD static Quad times(Quad a, Quad b) {
    return make_quad([&](int c) { return a.at[c] * b.at[c]; });
  }
  EMP_HD static Quad plus(Quad a, Quad b) {
    return make_quad([&](int c) { return a.at[c] + b.at[c]; });
  }

  EMP_HD Layer taped(int layer) const {
    const int plane = job_.shared.plane();
    return {shape_.activation,
            memory_ + job_.shared.tape() + layer * tape_planes(shape_.activation) * plane, plane};
  }
  EMP_HD float* inputs() const { return memory_ + job_.shared.inputs(); }
  EMP_HD float* seeds() const { return memory_ + job_.shared.seeds(); }
  EMP_HD int input_stride(int layer) const {
    return SharedLayout::stride(layout_.transposed_stride(layer));
  }

  /// ḣ at a layer's input. The layers alternate between two planes.
  EMP_HD float* tangents(int layer) const {
    return memory_ + (layer == 0 ? job_.shared.directions()
                                 : job_.shared.tangents() + layer % 2 * job_.shared.plane());
  }

  template <class Task>
  EMP_HD void share_out(int count, const Task& task) const {
    for (int i = thread_.index; i < count; i += thread_.count) task(i);
  }

  template <class Task>
  EMP_HD void for_each_tile(const Task& task) const {
    for (int64_t first_row = int64_t{thread_.block % job_.blocks} * rows_; first_row < pass_.rows;
         first_row += int64_t{job_.blocks} * rows_) {
      task(first_row);
      thread_.synchronise();
    }
  }

  EMP_HD void load_weights() const {
    if constexpr (HoldsWeights)
      share_out(layout_.size() / 4,
                [&](int i) { quad(memory_ + 4 * i) = quad(pass_.packed + 4 * i); });
  }

  /// The padding is zero, so it adds to no product.
  EMP_HD void load_rows(const float* source, int source_stride, int64_t first_row,
                        float* target) const {
    const int padded = layout_.padded_inputs();
    share_out(rows_ * padded, [&](int cell) {
      const int row = cell / padded;
      const int column = cell % padded;
      const bool is_data = first_row + row < pass_.rows && column < shape_.inputs;
      target[row * input_stride(0) + column] =
          is_data ? source[(first_row + row) * source_stride + column] : 0;
    });
  }

  /// The tile's rows of `left` times `right` [inner, columns], handed to `finish(row, column,
  /// quad)`.
  template <class Finish>
  EMP_HD void multiply(const float* left, int left_stride, const float* right, int inner,
                       int columns, const Finish& finish) const {
    const int quads = columns / 4;
    share_out(rows_ / 4 * quads, [&](int cell) {
      const int row = cell / quads * 4;
      const int column = cell % quads * 4;
      const QuadTile sums =
          product_tile(left + row * left_stride, left_stride, right + column, columns, inner);
      EMP_UNROLL_ON_GPU
      for (int i = 0; i < 4; ++i) finish(row + i, column, sums.rows[i]);
    });
  }

  template <class Finish>
  EMP_HD void times_weights(int layer, const float* left, const Finish& finish) const {
    const float* weights = folded_ + shape_.weights(layer);
    // Apart, so that the hidden layers have constant sizes.
    if (layer == 0) {
      multiply(left, input_stride(0), weights, shape_.inputs, Width, finish);
    } else {
      multiply(left, stride, weights, Width, Width, finish);
    }
  }

  /// Adds leftᵀ times the layer's δ plane to the gradient of its weights.
  EMP_HD void add_outer_products(int layer, const float* left, float* gradient) const {
    constexpr int quads = Width / 4;
    const int fan_in = shape_.fan_in(layer);
    const int left_stride = input_stride(layer);
    const float* right = taped(layer).deltas();
    share_out((fan_in + 3) / 4 * quads, [&](int cell) {
      const int input = cell / quads * 4;
      const int column = cell % quads * 4;
      const QuadTile sums =
          outer_product_tile(left + input, left_stride, right + column, stride, rows_);
      EMP_UNROLL_ON_GPU
      for (int i = 0; i < 4; ++i) {
        float* target = gradient + shape_.weights(layer) + (input + i) * Width + column;
        if (input + i < fan_in) quad(target) = plus(quad(target), sums.rows[i]);
      }
    });
  }

  EMP_HD void fill_tape(int64_t first_row) const {
    load_rows(pass_.inputs, shape_.inputs, first_row, inputs());
    thread_.synchronise();
    const int last = shape_.depth - 1;
    for (int layer = 0; layer <= last; ++layer) {
      const Layer tape = taped(layer);
      times_weights(layer, layer == 0 ? inputs() : taped(layer - 1).values,
                    [&](int row, int column, Quad sum) {
                      tape.activate(row * stride + column,
                                    plus(sum, quad(folded_ + shape_.bias(layer) + column)));
                      if (layer == last)
                        tape.store_adjoint(row * stride + column,
                                           quad(folded_ + shape_.output_weights() + column));
                    });
      thread_.synchronise();
    }
    for (int layer = last; layer > 0; --layer) {
      const Layer below = taped(layer - 1);
      multiply(taped(layer).deltas(), stride, packed_ + layout_.transposed(layer), Width, Width,
               [&](int row, int column, Quad adjoint) {
                 below.store_adjoint(row * stride + column, adjoint);
               });
      thread_.synchronise();
    }
  }

  EMP_HD void write_jets(int64_t first_row) const {
    const int size = 1 + shape_.inputs;
    float* jets = job_.jets + job_.passes.first_jet(network_) + first_row * size;
    const int64_t rows_left = pass_.rows - first_row;
    multiply(taped(0).deltas(), stride, packed_, Width, layout_.padded_inputs(),
             [&](int row, int column, Quad sum) {
               EMP_UNROLL_ON_GPU
               for (int c = 0; c < 4; ++c) {
                 if (row < rows_left && column + c < shape_.inputs)
                   jets[row * size + 1 + column + c] = sum.at[c];
               }
             });
    const float* values = taped(shape_.depth - 1).values;
    share_out(rows_, [&](int row) {
      Quad sum{};
      for (int j = 0; j < Width; j += 4)
        sum = plus(sum, times(quad(values + row * stride + j),
                              quad(folded_ + shape_.output_weights() + j)));
      if (row < rows_left)
        jets[row * size] =
            sum.at[0] + sum.at[1] + sum.at[2] + sum.at[3] + folded_[shape_.output_bias()];
    });
  }

  /// Adds ḣᵀδ to the gradient. That is the last use of δ, so the curvature's part of ā replaces it.
  EMP_HD void tangent_pass(float* gradient) const {
    for (int layer = 0; layer < shape_.depth; ++layer) {
      const Layer tape = taped(layer);
      add_outer_products(layer, tangents(layer), gradient);
      thread_.synchronise();
      times_weights(layer, tangents(layer), [&](int row, int column, Quad rate) {
        const int at = row * stride + column;
        const Quad slope = tape.slope(at);
        Quad adjoint = times(tape.curvature(at), rate);
        if (layer == shape_.depth - 1)
          add_scaled(adjoint, seeds()[row],
                     times(slope, quad(folded_ + shape_.output_weights() + column)));
        quad(tangents(layer + 1) + at) = times(slope, rate);
        quad(tape.deltas() + at) = adjoint;
      });
      thread_.synchronise();
    }
  }

  EMP_HD void reverse_pass(float* gradient) const {
    const float* last_values = taped(shape_.depth - 1).values;
    const float* last_tangents = tangents(shape_.depth);
    // The output's bias follows its weights, as the weight of a constant 1.
    add_column_sums(Width + 1, gradient + shape_.output_weights(), [&](int row, int j) {
      return j == Width
                 ? seeds()[row]
                 : seeds()[row] * last_values[row * stride + j] + last_tangents[row * stride + j];
    });
    for (int layer = shape_.depth - 1; layer >= 0; --layer) {
      const float* adjoints = taped(layer).deltas();
      add_outer_products(layer, layer == 0 ? inputs() : taped(layer - 1).values, gradient);
      add_column_sums(Width, gradient + shape_.bias(layer),
                      [&](int row, int j) { return adjoints[row * stride + j]; });
      if (layer == 0) break;
      const Layer below = taped(layer - 1);
      multiply(adjoints, stride, packed_ + layout_.transposed(layer), Width, Width,
               [&](int row, int column, Quad sum) {
                 const int at = row * stride + column;
                 quad(below.deltas() + at) =
                     plus(quad(below.deltas() + at), times(below.slope(at), sum));
               });
      thread_.synchronise();
    }
  }

  template <class Cell>
  EMP_HD void add_column_sums(int columns, float* target, const Cell& cell) const {
    share_out(columns, [&](int j) {
      float sum = 0;
      for (int row = 0; row < rows_; ++row) sum += cell(row, j);
      target[j] += sum;
    });
  }

  const Job& job_;
  Thread thread_;
  int network_;
  const Pass<float>& pass_;
  MlpShape shape_;
  PackedLayout layout_;
  int rows_;
  float* memory_;
  const float* packed_;
  const float* folded_;
};

constexpr bool has_kernels_for(const MlpShape& shape) {
  return shape.width == 32 || shape.width == 64 || shape.width == 128;
}

/// Calls `launch.template operator()<Width, HoldsWeights>()` with the job's constants.
template <class Launcher>
void with_constants_of(const Job& job, const Launcher& launch) {
  const auto with_width = [&]<int Width>() {
    if (job.shared.holds_weights) {
      launch.template operator()<Width, true>();
    } else {
      launch.template operator()<Width, false>();
    }
  };
  if (job.passes.shape().width == 32) with_width.template operator()<32>();
  if (job.passes.shape().width == 64) with_width.template operator()<64>();
  if (job.passes.shape().width == 128) with_width.template operator()<128>();
}

/// The `KernelId::file` of a Job.
inline constexpr const char* kernel_file = "fused_gpu.cu";

}  // namespace emp::fused::gpu
