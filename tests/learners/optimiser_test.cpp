#include "learners/optimiser.hpp"

#include <ATen/TensorOperators.h>
#include <ATen/ops/_fused_adam.h>
#include <ATen/ops/linalg_svdvals.h>

#include "learners/optimiser_kernels.hpp"
#include "support/support.hpp"

namespace emp {
namespace {

const MlpShape small_shape{.inputs = 3, .width = 8};

/// LibTorch's own Adam.
struct TorchAdam {
  explicit TorchAdam(const Tensor& first)
      : parameters(first.detach().clone()), mean(parameters * 0), square(parameters * 0) {}

  void step(const Tensor& gradient, double rate) {
    count.add_(1);
    at::_fused_adam_(parameters, gradient, mean, square, {}, count, rate, 0.9, 0.99,
                     /*weight_decay=*/0, /*eps=*/1e-8, /*amsgrad=*/false, /*maximize=*/false);
  }

  Tensor parameters;
  Tensor mean;
  Tensor square;
  Tensor count = parameters.new_zeros({}, at::kFloat);
};

Tensor number(double value) { return to_tensor(std::vector{value}, {}); }

TEST(Optimiser, AdamIsLibTorchsForNetworksAndVariablesAtTheirOwnRates) {
  // More vectors than one launch takes.
  std::vector<Tensor> variables(20);
  for (int i = 0; Tensor& variable : variables) variable = random_tensor({5}, i++);
  std::vector<Tensor> factors(21);
  for (int i = 0; Tensor& factor : factors) factor = number(++i);
  Optimiser optimiser({test_network(small_shape, Backend::fused, at::kDouble)}, variables, factors,
                      {.kind = OptimiserKind::adam});
  std::vector<TorchAdam> expected(optimiser.parameters().begin(), optimiser.parameters().end());
  for (int step = 0; step < 5; ++step) {
    std::vector<Tensor> gradients;
    for (int i = 0; TorchAdam& adam : expected) {
      gradients.push_back(random_tensor(adam.parameters.sizes(), 100 * step + i));
      adam.step(gradients.back(), 0.01 * ++i);
    }
    optimiser.step(gradients, number(0.01));
  }
  for (std::size_t i = 0; i < expected.size(); ++i)
    EXPECT_TRUE(is_close(optimiser.parameters()[i], expected[i].parameters, 1e-10)) << i;
}

TEST(Optimiser, AnInputMapMovesAdamToTheMappedLayer) {
  const Mlp network = test_network(small_shape, Backend::fused, at::kDouble);
  const auto first_layer = [](const Tensor& flat) { return flat.slice(0, 0, 32).view({4, 8}); };
  const Tensor before = first_layer(network.parameters().detach()).clone();
  const Tensor map = random_tensor({4, 4});
  Optimiser optimiser({network}, {}, {}, {}, {map});
  TorchAdam expected(before * 0);
  for (int step = 0; step < 3; ++step) {
    const Tensor gradient = random_tensor(network.parameters().sizes(), step + 1);
    expected.step(map.t().mm(first_layer(gradient)), 0.01);
    optimiser.step({gradient}, number(0.01));
  }
  EXPECT_TRUE(
      is_close(first_layer(network.parameters()), before + map.mm(expected.parameters), 1e-10));
}

TEST(Optimiser, MuonStepsAlongTheOrthogonalisedMomentumOnEitherKernel) {
  const MlpShape shape{.inputs = 3, .width = 32, .depth = 2};
  const Mlp network = test_network(shape, Backend::fused, at::kDouble);
  const auto matrix = [&](const Tensor& flat) {
    return layer_views(shape, flat.detach())[1].weights;
  };
  Optimiser optimiser({network}, {}, {}, {});
  Tensor momentum = matrix(network.parameters()) * 0;
  for (int step = 0; step < 3; ++step) {
    const Tensor gradient = random_tensor(network.parameters().sizes(), step);
    momentum = momentum.lerp(matrix(gradient), 0.1);
    const Tensor expected = matrix(gradient).lerp(momentum, 0.9).to(at::kFloat);
    newton_schulz::run({}, shape.width, expected.data_ptr<float>());

    const Tensor before = matrix(network.parameters()).clone();
    optimiser.step({gradient}, number(0.01));
    const Tensor direction = (before - matrix(network.parameters())) / (3 * 0.01);
    EXPECT_TRUE(is_close(direction, expected, 1e-4));
    EXPECT_NEAR(at::linalg_svdvals(direction).median().item<double>(), 1, 0.3);
  }
}

}  // namespace
}  // namespace emp
