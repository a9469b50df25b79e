#include "learners/value_network.hpp"

#include <numbers>

#include <ATen/TensorOperators.h>
#include <ATen/ops/cat.h>
#include <torch/csrc/autograd/autograd.h>

#include "support/support.hpp"

namespace emp {
namespace {

ValueNetwork make_network(const std::shared_ptr<const Game>& game,
                          Backend backend = Backend::fused) {
  return {game,
          {},
          backend,
          {.scale = 30, .meets_terminal_cost = true},
          RandomStream(Purpose::weights),
          at::kDouble};
}

class ValueNetworks : public testing::TestWithParam<const char*> {
 protected:
  std::shared_ptr<const Game> game = test_game(GetParam());
  ValueNetwork network = make_network(game);
  States at = random_states(game->info(), 9);
};

INSTANTIATE_TEST_SUITE_P(Games, ValueNetworks, all_games(), game_name);

TEST_P(ValueNetworks, TwoAsOneOperationGiveWhatEachDoesAlone) {
  for (const Backend backend : {Backend::fused, Backend::reference}) {
    const ValueNetwork first = make_network(game, backend);
    const ValueNetwork second(game, {}, backend, {.scale = 7}, RandomStream(Purpose::checks),
                              at::kDouble);
    const std::vector<Tensor> together = ValueNetwork::jets_of({&first, &second}, at);
    for (int i = 0; const ValueNetwork* own : {&first, &second}) {
      // The other's jets get no gradient here.
      const auto gradient = [&](const Tensor& jets) {
        return torch::autograd::grad({jets.square().sum()}, {own->networks().back().parameters()},
                                     {}, /*retain_graph=*/true)[0];
      };
      EXPECT_TRUE(is_close(together[i], own->jets(at), 1e-12));
      EXPECT_TRUE(is_close(gradient(together[i++]), gradient(own->jets(at)), 1e-12));
    }
  }
}

TEST_P(ValueNetworks, JetsHoldTheDerivativesByTimeAndState) {
  const auto value = [&](const Tensor& z) {
    return network.jets({z.select(1, 0), z.slice(1, 1)}).select(2, jet::value);
  };
  EXPECT_TRUE(is_close(network.jets(at).slice(2, jet::time),
                       finite_differences(value, at::cat({at.times.unsqueeze(1), at.values}, 1)),
                       1e-7));
}

TEST_P(ValueNetworks, ParameterGradientMatchesFiniteDifferences) {
  const Tensor weights = random_tensor(network.jets(at).sizes());
  const auto loss = [&] { return (network.jets(at) * weights).sum(); };
  const Tensor& parameters = network.networks().back().parameters();
  const Tensor direction = random_tensor(parameters.sizes(), 1);
  const Tensor slope = torch::autograd::grad({loss()}, {parameters})[0].dot(direction);
  const Tensor original = parameters.detach().clone();
  const auto moved = [&](const Tensor& distance) {
    return parameters.detach().copy_(original + distance * direction), loss();
  };
  EXPECT_TRUE(is_close(slope, finite_differences(moved, original.new_zeros(1)).squeeze(), 1e-6));
}

TEST_P(ValueNetworks, MeetTheTerminalCostExactly) {
  at.times.fill_(game->info().horizon);
  EXPECT_TRUE(is_close(network.jets(at).select(2, jet::value),
                       terminal_costs(*game, at.values).select(2, jet::value), 1e-14));
}

TEST(ValueNetwork, SymmetricPlayersShareOneNetwork) {
  const auto game = test_game("case2");
  const ValueNetwork network = make_network(game);
  const States at = random_states(game->info(), 9);
  EXPECT_EQ(network.networks().size(), 1);
  EXPECT_TRUE(is_close(network.jets(at)[0].select(1, jet::value),
                       network.jets({at.times, at.values.roll(4, 1)})[1].select(1, jet::value),
                       1e-14));
}

TEST(ValueNetwork, AnExactTieIsSeenAsASmallLeadForTheFirstPlayer) {
  const auto game = test_game("case1");
  const ValueNetwork network(game, {}, Backend::fused, {}, RandomStream(Purpose::weights),
                             at::kDouble);
  const Tensor time = to_tensor(std::vector{0.5});
  const Tensor tie = to_tensor(std::vector<double>{17, 20, 17, 20}, {1, 4});
  const Tensor lead = 0.0025 * to_tensor(std::vector<double>{90, 17, -90, -17});
  EXPECT_TRUE(is_close(network.jets({time, tie}), network.jets({time, tie + lead}), 1e-12));
}

TEST(ValueNetwork, UnequalPlayersHaveTheirOwnAndAnglesWrap) {
  const auto game = test_game("lopsided");
  const ValueNetwork network = make_network(game);
  const States at = random_states(game->info(), 9);
  EXPECT_EQ(network.networks().size(), 2);
  EXPECT_TRUE(is_close(
      network.jets({at.times, at.values + to_tensor(std::vector{0.0, 2 * std::numbers::pi, 0.0})}),
      network.jets(at), 1e-12));
}

TEST(ValueNetwork, TheReferenceBackendHasSecondDerivativesByItsParameters) {
  const auto game = test_game("case1");
  const ValueNetwork network = make_network(game, Backend::reference);
  const States at = random_states(game->info(), 5);
  const Tensor& parameters = network.networks().front().parameters();
  const Tensor original = parameters.detach().clone();
  const Tensor direction = random_tensor(parameters.sizes());
  const auto gradient = [&] {
    return torch::autograd::grad({network.jets(at).square().sum()}, {parameters}, {}, true,
                                 true)[0];
  };
  const Tensor curvature = torch::autograd::grad({gradient().dot(direction)}, {parameters})[0];
  const auto moved = [&](const Tensor& distance) {
    return parameters.detach().copy_(original + distance * direction), gradient();
  };
  EXPECT_TRUE(
      is_close(curvature, finite_differences(moved, original.new_zeros(1)).squeeze(), 1e-6));
}

}  // namespace
}  // namespace emp
