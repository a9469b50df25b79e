#include "solvers/ilq.hpp"

#include <ATen/TensorOperators.h>

#include "run/experiment.hpp"
#include "support/support.hpp"

namespace emp {
namespace {

using Pair = Eigen::Array2d;

/// The feedback equilibrium of ẋ = u₁ + u₂ + drift with costs r u² + p u + q x² and s (x - goal)²,
/// from the coupled Riccati equations for V = a x² + b x + c in continuous time.
struct Riccati {
  Pair r{1, 2}, p{0.6, -0.8}, q{0.5, 1.5}, s{2, 1}, goal{1, -0.5};
  double drift = 0.3;
  Pair a = s, b = -2 * s * goal, c = s * goal * goal;

  Pair controls(double x) const { return -(2 * a * x + b + p) / (2 * r); }

  void go_back(double seconds) {
    constexpr int steps = 1'000'000;
    for (int step = 0; step < steps; ++step) {
      const Pair gain = -a / r;
      const Pair offset = controls(0);
      const double push = offset.sum() + drift;
      c += seconds / steps * (r * offset.square() + p * offset + b * push);
      b += seconds / steps * (2 * r * gain * offset + p * gain + 2 * a * push + b * gain.sum());
      a += seconds / steps * (r * gain.square() + q + 2 * a * gain.sum());
    }
  }
};

std::shared_ptr<const Game> game_with_linear_terms() {
  return test_game("linear_quadratic",
                   {"game={control_costs: [1, 2], prices: [0.6, -0.8], state_costs: [0.5, 1.5], "
                    "terminal_costs: [2, 1], goals: [1, -0.5], drift: 0.3}"});
}

TEST(Ilq, MatchesTheCoupledRiccatiSolutionAfterOneIteration) {
  Riccati exact;
  exact.go_back(1);
  const auto game = game_with_linear_terms();
  // The second iteration only finds that α is zero.
  const IlqSettings settings{.step = 1e-4,
                             .max_iterations = 2,
                             .tolerance = 1e-10,
                             .trust_region = 10,
                             .guesses = IlqSettings::Guesses::idle};
  for (const double x : {-1.0, 1.5}) {
    const Equilibrium result =
        IlqSolver(*game, settings, {}).solve(Eigen::VectorXd::Constant(1, x));
    ASSERT_TRUE(result.has_converged());
    for (int player = 0; player < two_players; ++player) {
      EXPECT_NEAR(result.controls(0, player), exact.controls(x)[player], 3e-4);
      EXPECT_NEAR(result.costs_to_go(0, player), (exact.a * x * x + exact.b * x + exact.c)[player],
                  3e-4);
    }
  }
}

TEST(Ilq, TinyStepsAreNotConvergence) {
  const auto game = game_with_linear_terms();
  const auto status = [&](double trust_region) {
    return IlqSolver(*game,
                     {.max_iterations = 5,
                      .trust_region = trust_region,
                      .guesses = IlqSettings::Guesses::idle},
                     {})
        .solve(Eigen::VectorXd::Ones(1))
        .status;
  };
  EXPECT_EQ(status(1e-3), SolverStatus::iteration_limit);
  EXPECT_EQ(status(1e-9), SolverStatus::stalled);
}

TEST(Ilq, HoldsControlsOnTheirBounds) {
  const auto game = test_game("apart", {"game.controls.u=[-0.25, 0.25]"});
  const Equilibrium result = IlqSolver(*game, {}, {}).solve(Eigen::Vector2d(-1, 0.8));
  ASSERT_TRUE(result.has_converged());
  EXPECT_NEAR(result.controls.col(0).minCoeff(), 0.25, 1e-3);
  EXPECT_NEAR(result.controls.col(1).mean(), 0.1, 1e-3);
}

class IlqOnGames : public testing::TestWithParam<const char*> {};

TEST_P(IlqOnGames, ConvergesNearTheOpenLoopEquilibrium) {
  const Experiment experiment = Experiment::from(test_config(GetParam()));
  const Game& game = *experiment.game;
  const Tensor starts = sample_box(game.info().starts, RandomStream(Purpose::checks), 3);
  const Solutions feedback =
      solve_starts(game.info(), IlqSolver(game, experiment.ilq, experiment.bvp), starts);
  const Solutions open_loop = solve_starts(game.info(), BvpSolver(game, experiment.bvp), starts);
  EXPECT_TRUE(feedback.is_solved().all().item<bool>());
  EXPECT_TRUE(feedback.is_safe().equal(open_loop.is_safe()));
  // Players who count on each other's reaction leave the evasion late, and pay for that together.
  const Tensor ratios =
      feedback.costs_to_go.select(1, 0).sum(1) / open_loop.costs_to_go.select(1, 0).sum(1);
  EXPECT_GT(ratios.min().item<double>(), 0.99);
  EXPECT_LT(ratios.max().item<double>(), 1.25);
}

INSTANTIATE_TEST_SUITE_P(Games, IlqOnGames, all_games(), game_name);

TEST(Ilq, DoesNotStepOverThePenaltysWall) {
  const Experiment experiment = Experiment::from(test_config("case1"));
  const IlqSolver solver(*experiment.game, experiment.ilq, experiment.bvp);
  for (const Eigen::Vector4d& start :
       {Eigen::Vector4d(17.3577481, 22.4061777, 18.442828, 22.7243559),
        Eigen::Vector4d(17.3448251, 21.7601505, 18.7091439, 22.2358513),
        Eigen::Vector4d(17.2385354, 22.3978826, 19.4499096, 21.5557626)}) {
    const Equilibrium result = solver.solve(start);
    ASSERT_TRUE(result.has_converged());
    EXPECT_GT(result.least_gap, 0);
  }
}

}  // namespace
}  // namespace emp
