#include <cmath>

#include <ATen/TensorOperators.h>
#include <ATen/ops/cat.h>

#include "games/checks.hpp"
#include "games/derivatives.hpp"
#include "support/support.hpp"

namespace emp {
namespace {

class EachGame : public testing::TestWithParam<const char*> {
 protected:
  std::shared_ptr<const Game> game = test_game(GetParam());
  const GameInfo& info = game->info();
};

INSTANTIATE_TEST_SUITE_P(Games, EachGame, all_games(), game_name);

Tensor as_tensor(const RowMatrix& matrix) {
  return to_tensor({matrix.data(), static_cast<std::size_t>(matrix.size())},
                   {matrix.rows(), matrix.cols()});
}

TEST_P(EachGame, DerivedControlAndSymmetryPassTheBruteForceCheck) {
  EXPECT_NO_THROW(check_game(*game));
}

TEST_P(EachGame, ExpansionMatchesFiniteDifferences) {
  const int states = info.num_states();
  const States at = random_states(info, 40);
  const Tensor points =
      at::cat({at.values, sample_box(info.controls, RandomStream(Purpose::checks), at.size())}, 1);
  const Tensor costates = random_tensor({two_players, states});
  LocalDerivatives local(*game);
  const auto expand = [&](const Tensor& z, Order order) {
    local.expand(0.4, z.data_ptr<double>(), z.data_ptr<double>() + states,
                 costates.data_ptr<double>(), order);
  };
  const auto differences = [&](const Tensor& z, const std::function<Tensor()>& read) {
    return finite_differences(
        [&](const Tensor& moved) { return expand(moved, Order::first), read(); }, z, 1e-5);
  };
  for (const Tensor& z : points.unbind()) {
    const Tensor jacobian = differences(z, [&] { return as_tensor(local.dynamics).flatten(); });
    const Tensor gradients =
        differences(z, [&] { return as_tensor(local.costs).flatten(); }) + costates.mm(jacobian);
    const Tensor hessians = differences(z, [&] { return as_tensor(local.gradients); });
    expand(z, Order::second);
    EXPECT_TRUE(is_close(as_tensor(local.jacobian), jacobian, 1e-7));
    EXPECT_TRUE(is_close(as_tensor(local.gradients), gradients, 1e-6));
    for (int player = 0; player < two_players; ++player)
      EXPECT_TRUE(is_close(as_tensor(local.hessian(player)), hessians[player], 1e-6));
  }
}

TEST_P(EachGame, TerminalGradientsMatchFiniteDifferences) {
  const Tensor states = random_states(info, 20).values;
  const auto values = [&](const Tensor& x) {
    return terminal_costs(*game, x).select(2, jet::value);
  };
  EXPECT_TRUE(is_close(terminal_costs(*game, states).slice(2, jet::gradient),
                       finite_differences(values, states), 1e-7));
}

TEST_P(EachGame, SinglePrecisionControlsAgreeWithDouble) {
  const States at = random_states(info, 500);
  const Tensor costates = 3 * random_tensor({two_players, at.size(), info.num_states()});
  const Tensor single = optimal_controls(*game, {at.times.to(at::kFloat), at.values.to(at::kFloat)},
                                         costates.to(at::kFloat));
  EXPECT_TRUE(is_close(single, optimal_controls(*game, at, costates), 1e-4));
}

TEST(OptimalControl, MatchesTheDronesClosedForm) {
  const auto game = test_game("case3");
  const States at = random_states(game->info(), 200);
  const Tensor costates = random_tensor({two_players, 200, 12}) * 5;
  const Tensor controls = optimal_controls(*game, at, costates);
  EXPECT_TRUE(is_close(controls.select(1, 0),
                       (costates[0].select(1, 3) * -9.81 / 200).atan().clamp(-0.05, 0.05), 1e-10));
  EXPECT_TRUE(is_close(controls.select(1, 4),
                       (costates[1].select(1, 10) * 9.81 / 200).atan().clamp(-0.05, 0.05), 1e-10));
  EXPECT_TRUE(
      is_close(controls.select(1, 5), 9.81 + (costates[1].select(1, 11) / -2).clamp(-2, 2), 1e-10));
}

TEST(OptimalControl, IsBangBangWhereTheHamiltonianIsLinear) {
  const auto free = test_game("linear_quadratic", {"game.control_costs=[0, 0]"});
  const States at = random_states(free->info(), 50);
  const Tensor costates = random_tensor({two_players, 50, 1});
  const Tensor bang_bang = -20 * costates.squeeze(2).t().sign();
  EXPECT_TRUE(is_close(optimal_controls(*free, at, costates), bang_bang, 0));
  const Tensor safety_jets = at::cat({costates.abs(), costates * 0, costates}, 2);
  EXPECT_TRUE(is_close(optimal_controls(*test_game("linear_quadratic"), at, -costates, safety_jets),
                       bang_bang, 0));
}

TEST(Constraints, EachGapHasItsOwnScale) {
  const auto game = test_game("lopsided");
  const States at{to_tensor(std::vector{1.0}), to_tensor(std::vector{-1.0, 0.0, -0.6}, {1, 3})};
  const auto logistic = [](double x) { return 1 / (1 + std::exp(-x)); };
  // The wall's gap is 0.3, or one scale. The spacing's is 0.4, or 0.8 of its scale.
  EXPECT_NEAR(constraints(*game, at)[0].item<double>(), 100 * logistic(-0.8) - 50, 1e-10);
  EXPECT_NEAR(rates(*game, at, at.values).penalties[1].item<double>(),
              50 * (logistic(-5) + logistic(-4)), 1e-10);
}

TEST(GameChecks, RefuseEachFlawByName) {
  const auto refusal = [](const std::string& flaw) {
    return error_of([&] { check_game(*test_game("flawed", {flaw})); });
  };
  EXPECT_NO_THROW(check_game(*test_game("flawed")));
  EXPECT_TRUE(mentions(refusal("game.control_product=1"), {"brute-force", "multiply"}));
  EXPECT_TRUE(mentions(refusal("game.favouritism=1"), {"symmetry", "terminal cost"}));
  EXPECT_TRUE(mentions(refusal("game.root_offset=0"), {"running cost", "not finite"}));
}

TEST(GameInfo, UnequalBoundsEndASymmetry) {
  EXPECT_TRUE(test_game("case1")->info().is_symmetric);
  EXPECT_FALSE(test_game("case1", {"game.controls.u_2=[-3, 3]"})->info().is_symmetric);
}

}  // namespace
}  // namespace emp
