// Runs the CUDA kernels' own code on CPU threads, against the reference backend.

#include "nets/fused_block.hpp"

#include <ATen/ops/full.h>
#include <torch/csrc/autograd/autograd.h>

#include "nets/backends.hpp"
#include "stand_in/blocks.hpp"
#include "support/support.hpp"

namespace emp::fused::gpu {
namespace {

constexpr int a100_bytes = stand_in::a100_shared_bytes;
constexpr int h100_bytes = 227 << 10;
constexpr int laptop_bytes = 99 << 10;

/// Memory starts as NaN, so that reading a cell too early spoils the result.
Tensor poisoned(at::IntArrayRef sizes) { return at::full(sizes, NAN, at::kFloat); }

void expect_blocks_agree(const MlpShape& shape, int64_t rows, int shared_bytes) {
  SCOPED_TRACE(testing::Message() << shape.inputs << "-" << shape.depth << "x" << shape.width
                                  << ", " << rows << " rows, " << shared_bytes << " bytes");
  const std::array networks{
      test_network(shape, Backend::reference, at::kFloat),
      Mlp(shape, Backend::reference, RandomStream(Purpose::checks), at::kFloat)};
  const std::vector parameters{networks[0].parameters(), networks[1].parameters()};
  const Tensor inputs = random_tensor({2, rows, shape.inputs}, 1).to(at::kFloat);
  const Tensor cotangents = random_tensor({2 * rows, 1 + shape.inputs}, 2).to(at::kFloat);
  const Tensor packed = pack_weights(shape, parameters);
  Passes<float> passes{.count = 2};
  Parameters<float> unpacked{.shape = shape, .count = 2};
  for (int k = 0; k < 2; ++k) {
    passes.of[k] = {shape, packed[k].data_ptr<float>(), rows, inputs[k].data_ptr<float>()};
    unpacked.of[k] = parameters[k].data_ptr<float>();
  }
  constexpr int multiprocessors = 4;
  constexpr int threads = 7;

  Job forward = plan(passes, false, shared_bytes, multiprocessors);
  const Tensor jets = poisoned({2 * rows + 1, 1 + shape.inputs});
  forward.jets = jets.data_ptr<float>();
  stand_in::run_blocks(forward, threads);
  const Tensor expected = Mlp::jets_of(networks, inputs);
  EXPECT_TRUE(is_close(jets.slice(0, 0, -1), expected, 2e-5));
  EXPECT_TRUE(jets[-1].isnan().all().item<bool>()) << "a write past the last row";

  Job backward = plan(passes, true, shared_bytes, multiprocessors);
  const Tensor sums =
      poisoned({int64_t{2} * backward.blocks, whole_vectors(shape.num_parameters())});
  backward.cotangents = cotangents.data_ptr<float>();
  backward.gradients = rows_of<float>(sums);
  stand_in::run_blocks(backward, threads);
  const Tensor gradients = poisoned({2, shape.num_parameters()});
  unpack_gradients({}, unpacked, {backward.blocks, backward.gradients}, rows_of<float>(gradients));
  for (int k = 0;
       const Tensor& gradient : torch::autograd::grad({expected}, parameters, {cotangents}))
    EXPECT_TRUE(is_close(gradients[k++], gradient, 2e-5));
}

TEST(CudaLogic, MatchesTheReferenceOnRaggedBatches) {
  for (const Activation activation : {Activation::tanh, Activation::relu, Activation::sin}) {
    for (const int width : {32, 64, 128}) {
      for (const auto& [inputs, depth] : {std::pair{1, 1}, {13, 3}, {17, 4}}) {
        for (const int rows : {1, 17, 333})
          expect_blocks_agree({inputs, width, depth, activation}, rows, h100_bytes);
      }
    }
  }
}

TEST(CudaLogic, MatchesItWithLessSharedMemory) {
  for (const int bytes : {a100_bytes, laptop_bytes}) {
    for (const int width : {64, 128})
      expect_blocks_agree({5, width, 3, Activation::tanh}, 301, bytes);
  }
}

TEST(CudaLogic, ThePapersNetworkKeepsItsWeightsInSharedMemory) {
  const Passes<float> passes{.of = {{.shape = {.inputs = 13}, .rows = 161'000}}};
  for (const auto& [bytes, rows] : {std::pair{a100_bytes, 32}, {h100_bytes, 64}}) {
    const Job job = plan(passes, true, bytes, 108);
    EXPECT_TRUE(job.shared.holds_weights);
    EXPECT_EQ(job.shared.tile_rows, rows);
  }
  EXPECT_EQ(plan({.of = {{.shape = {.width = 128, .depth = 60}}}}, true, a100_bytes, 108).blocks,
            0);
}

}  // namespace
}  // namespace emp::fused::gpu
