#include "nets/mlp.hpp"

#include <ATen/TensorOperators.h>
#include <hwy/targets.h>
#include <torch/csrc/autograd/autograd.h>

#include "core/device.hpp"
#include "support/support.hpp"

namespace emp {
namespace {

struct Results {
  Tensor jets;
  Tensor gradient;
};

Results run(const MlpShape& shape, Backend backend, at::ScalarType type, int64_t rows) {
  const Mlp network = test_network(shape, backend, type);
  EXPECT_EQ(network.backend(), backend);
  const Tensor jets = network.jets(random_tensor({rows, shape.inputs}, 1).to(type));
  return {jets, torch::autograd::grad({jets}, {network.parameters()},
                                      {random_tensor(jets.sizes(), 2).to(type)})[0]};
}

void expect_agreement(const MlpShape& shape, at::ScalarType type, int64_t rows, double tolerance) {
  SCOPED_TRACE(testing::Message() << shape.inputs << "-" << shape.depth << "x" << shape.width
                                  << ", " << rows << " rows");
  const Results fused = run(shape, Backend::fused, type, rows);
  const Results reference = run(shape, Backend::reference, at::kDouble, rows);
  EXPECT_TRUE(is_close(fused.jets, reference.jets, tolerance));
  EXPECT_TRUE(is_close(fused.gradient, reference.gradient, tolerance));
}

class EachActivation : public testing::TestWithParam<Activation> {};

INSTANTIATE_TEST_SUITE_P(Fused, EachActivation,
                         testing::Values(Activation::tanh, Activation::relu, Activation::sin),
                         [](const auto& item) { return activation_names.at(item.index); });

TEST_P(EachActivation, MatchesTheReferenceInDoublePrecision) {
  for (const int width : {32, 64, 128}) {
    for (const auto& [inputs, depth] : {std::pair{1, 1}, {5, 3}, {16, 2}, {19, 5}}) {
      for (const int rows : {1, 31, 32, 33, 300})
        expect_agreement({inputs, width, depth, GetParam()}, at::kDouble, rows, 1e-12);
    }
  }
  expect_agreement({5, 64, 3, GetParam(), /*adaptive_slope=*/false}, at::kDouble, 50, 1e-12);
}

TEST_P(EachActivation, MatchesItOnABatchTooLargeForTheTape) {
  expect_agreement({13, 64, 3, GetParam()}, at::kDouble, 5003, 1e-12);
}

TEST_P(EachActivation, MatchesItWhereRowsLackALossOnTheGradientOrAnyLoss) {
  // The larger batch has no tape.
  for (const int64_t rows : {230, 5003}) {
    const Tensor cotangents = random_tensor({rows, 6}, 2);
    const Tensor draws = random_tensor({rows, 2}, 3);
    cotangents.slice(1, 0, 1).mul_(draws.slice(1, 0, 1) > 0);
    cotangents.slice(1, 1).mul_(draws.slice(1, 1) > 0);
    // A tile with no loss, one with values alone, and one whose last rows have no loss.
    cotangents.slice(0, 0, 96).zero_();
    cotangents.slice(0, 32, 75).select(1, 0).fill_(1);
    cotangents[64][5] = 1;
    const auto gradient = [&](Backend backend) {
      const Mlp network = test_network({5, 64, 3, GetParam()}, backend, at::kDouble);
      return torch::autograd::grad({network.jets(random_tensor({rows, 5}, 1))},
                                   {network.parameters()}, {cotangents})[0];
    };
    EXPECT_TRUE(is_close(gradient(Backend::fused), gradient(Backend::reference), 1e-12));
  }
}

TEST_P(EachActivation, MatchesItInSinglePrecisionOnEveryInstructionSet) {
  const int64_t available = hwy::SupportedTargets();
  for (const int64_t target : {HWY_AVX3, HWY_AVX2, HWY_SSE2}) {
    if ((available & target) == 0) continue;
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    for (const int width : {32, 64, 128})
      expect_agreement({13, width, 3, GetParam()}, at::kFloat, 77, 2e-5);
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST(Fused, InputGradientMatchesFiniteDifferences) {
  const Mlp network = test_network({.inputs = 4}, Backend::fused, at::kDouble).frozen();
  const Tensor inputs = random_tensor({20, 4});
  const auto value = [&](const Tensor& x) { return network.jets(x).select(1, 0); };
  EXPECT_TRUE(is_close(network.jets(inputs).slice(1, 1), finite_differences(value, inputs), 1e-8));
}

TEST(Fused, TanhSaturatesAndPassesOnANaN) {
  const Tensor inputs = to_tensor(std::vector{-1e30, -40.0, 40.0, 1e30}, {4, 1});
  const Mlp network = test_network({}, Backend::fused, at::kFloat).frozen();
  EXPECT_TRUE(is_close(network.jets(inputs.to(at::kFloat)),
                       test_network({}, Backend::reference, at::kDouble).jets(inputs), 1e-5));
  EXPECT_TRUE(network.jets((inputs * NAN).to(at::kFloat)).isnan().all().item<bool>());
}

TEST(Fused, GivesTheSameBitsOnAnyThreadCount) {
  const Results alone = run({.inputs = 9}, Backend::fused, at::kFloat, 1500);
  use_threads(3);
  const Results together = run({.inputs = 9}, Backend::fused, at::kFloat, 1500);
  use_threads(1);
  EXPECT_TRUE(alone.jets.equal(together.jets));
  EXPECT_TRUE(alone.gradient.equal(together.gradient));
}

TEST(Fused, AnEmptyBatchHasAZeroGradient) {
  EXPECT_EQ(run({}, Backend::fused, at::kFloat, 0).gradient.count_nonzero().item<int>(), 0);
}

TEST(Fused, MissingDerivativesThrowAndNameTheReferenceBackend) {
  const Mlp network = test_network({}, Backend::fused, at::kDouble);
  const Tensor inputs = random_tensor({3, 1});
  const auto by_inputs = [&] { network.jets(inputs.clone().requires_grad_()); };
  const auto twice = [&] {
    torch::autograd::grad({network.jets(inputs).sum()}, {network.parameters()}, {}, true, true);
  };
  EXPECT_TRUE(mentions(error_of<c10::Error>(by_inputs), {"network.backend=reference"}));
  EXPECT_TRUE(mentions(error_of<c10::Error>(twice), {"network.backend=reference"}));
}

TEST_P(EachActivation, MatchesItAtWidthsThatNeedPadding) {
  for (const int width : {1, 20, 50, 100}) {
    const MlpShape shape{5, width, 3, GetParam()};
    expect_agreement(shape, at::kDouble, 40, 1e-12);
    const Mlp network = test_network(shape, Backend::fused, at::kDouble);
    const Tensor inputs = random_tensor({9, 5});
    EXPECT_TRUE(network.frozen().jets(inputs).equal(network.jets(inputs)));
  }
}

}  // namespace
}  // namespace emp
