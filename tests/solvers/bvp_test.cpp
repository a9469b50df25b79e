#include "solvers/bvp.hpp"

#include <cmath>

#include "solvers/play.hpp"
#include "solvers/pontryagin.hpp"
#include "solvers/waves.hpp"
#include "support/support.hpp"

namespace emp {
namespace {

Eigen::VectorXd vector_of(const std::vector<double>& numbers) {
  return Eigen::VectorXd::Map(numbers.data(), std::ssize(numbers));
}

TEST(Bvp, MatchesTheOpenLoopLinearQuadraticClosedForm) {
  const auto game = test_game(
      "linear_quadratic",
      {"game.control_costs=[1, 2]", "game.state_costs=[3, 2]", "game.terminal_costs=[0.5, 4]"});
  const Equilibrium result =
      BvpSolver(*game, {.collocation = {.tolerance = 1e-8}, .check_step = 2e-4})
          .solve(vector_of({1.5}));
  ASSERT_EQ(result.status, SolverStatus::converged);

  // ẍ = k² x with k² = Σ wᵢ/rᵢ = 4, and ẋ(T) = -x(T) Σ sᵢ/rᵢ = -2.5 x(T).
  const auto shape = [](double left) { return std::cosh(2 * left) + 1.25 * std::sinh(2 * left); };
  const auto area = [](double left) {
    return (std::sinh(2 * left) + 1.25 * (std::cosh(2 * left) - 1)) / 2;
  };
  const double end = 1.5 / shape(1);
  for (int k = 0; k <= 20; ++k) {
    const double left = 1 - k / 20.0;
    EXPECT_NEAR(result.states(k, 0), end * shape(left), 1e-6);
    EXPECT_NEAR(result.controls(k, 0), -end * (0.5 + 3 * area(left)), 1e-6);
    EXPECT_NEAR(result.controls(k, 1), -end * (4 + 2 * area(left)) / 2, 1e-6);
  }
}

TEST(Bvp, NoPlayerOfACoupledUnequalGameGainsByDeviating) {
  const auto game = test_game("lopsided");
  const Eigen::VectorXd start = vector_of({-0.2, 2.0, 0.9});
  const Equilibrium result = BvpSolver(*game, {.sample_period = 0.005}).solve(start);
  ASSERT_EQ(result.status, SolverStatus::converged);
  const Eigen::Index periods = result.controls.rows() - 1;
  const RowMatrix controls =
      (result.controls.topRows(periods) + result.controls.bottomRows(periods)) / 2;
  const auto cost = [&](int player, const RowMatrix& played) {
    return Play(*game, start, played, 1).sampled(1).costs_to_go(0, player);
  };
  for (int k = 0; k < controls.cols(); ++k) {
    const int player = game->info().control_owners[k];
    EXPECT_NEAR(cost(player, controls), result.costs_to_go(0, player), 1e-3);
    for (const double change : {-0.01, 0.01}) {
      RowMatrix deviation = controls;
      deviation.col(k).head(periods / 2).array() += change;
      EXPECT_GT(cost(player, deviation), cost(player, controls)) << "control " << k;
    }
  }
}

TEST(Bvp, AgreesWithDirectMinimisationOfThePotential) {
  struct Known {
    const char* config;
    std::vector<double> start;
    double value_1, value_2, least_gap;
  };
  // From `scripts/peer direct_equilibria`. Each start has a dearer equilibrium too.
  for (const auto& [config, start, value_1, value_2, least_gap] : std::vector<Known>{
           {"case1", {15.38099, 19.40763, 18.15050, 18.68993}, 14.5766, 11.1992, 0.5456},
           {"case2",
            {15.44200, 3.26598, -0.01183, 24.36219, 18.99856, 2.33997, -0.00082, 24.88173},
            13.5802,
            15.4017,
            1.1967},
           {"case3",
            {0.70720, 0.86289, -0.02209, 2.22952, 3.07117, 0.05280, 0.82982, 0.10938, 0.09402,
             3.42274, 2.16998, 0.08375},
            175.4800,
            178.3894,
            0.4406},
           {"case3",
            {0.62523, 0.57932, 0.00644, 3.89903, 3.06843, 0.07298, 0.18526, 0.70931, 0.08209,
             2.25161, 2.25575, 0.01977},
            582.4143,
            577.4340,
            0.1389}}) {
    const Equilibrium result = BvpSolver(*test_game(config), {}).solve(vector_of(start));
    ASSERT_EQ(result.status, SolverStatus::converged) << config;
    EXPECT_NEAR(result.costs_to_go(0, 0), value_1, 2e-3 * value_1) << config;
    EXPECT_NEAR(result.costs_to_go(0, 1), value_2, 2e-3 * value_2) << config;
    EXPECT_NEAR(result.least_gap, least_gap, 0.01) << config;
  }
}

TEST(Bvp, NeverAcceptsASolutionWhoseMeshSkipsTheEncounter) {
  const auto game = test_game("case2");
  // Seeds this coarse are blind to the cars' meeting, and so is a mesh to a wall this thin.
  const Tensor starts = sample_box(game->info().starts, RandomStream(Purpose::checks), 30);
  const auto sharp = test_game("case2", {"game.penalty_sharpness=50"});
  const auto collisions = [&](const BvpSettings& settings) {
    return solve_starts(sharp->info(), BvpSolver(*sharp, settings), starts)
        .least_gaps.le(0)
        .sum()
        .item<int>();
  };
  EXPECT_LT(collisions({.seed_steps = 20}), collisions({.seed_steps = 20, .check_tolerance = 1e9}));
}

TEST(Bvp, DescendsOnTheFineGridWhereCollocationFailsAndElseNamesTheFailure) {
  const auto game = test_game("case2");
  const Eigen::VectorXd start = vector_of({17, 3, 0, 20, 17, 3.2, 0, 20});
  const double collocated = BvpSolver(*game, {}).solve(start).summed_value();
  EXPECT_NEAR(BvpSolver(*game, {.collocation = {.max_nodes = 10}}).solve(start).summed_value(),
              collocated, 2e-3 * collocated);

  const auto smooth = test_game("three_pulls");
  const auto status = [&](BvpSettings settings) {
    settings.seed_iterations = 0;
    return BvpSolver(*smooth, settings).solve(vector_of({1})).status;
  };
  EXPECT_EQ(status({}), SolverStatus::converged);
  EXPECT_EQ(status({.check_tolerance = 1e-14}), SolverStatus::unverified);
  EXPECT_EQ(status({.collocation = {.tolerance = 1e-12, .max_nodes = 10}}),
            SolverStatus::mesh_limit);
}

TEST(Bvp, SolvesAnUnstableGameWhoseOpenLoopMagnifiesErrorsByABillion) {
  const auto game = test_game(
      "hills", {"game={growth: 7, horizon: 3}", "game.height={at: [0, 1], values: [0, 0]}"});
  const Equilibrium result =
      BvpSolver(*game, BvpSettings::defaults(game->info())).solve(vector_of({1}));
  ASSERT_TRUE(result.has_converged());
  // Far from the horizon, ẋ = a x + u with the cost u² + x² has the value (a + √(a² + 1)) x².
  EXPECT_NEAR(result.summed_value(), 7 + std::sqrt(50), 0.03);
}

TEST(Bvp, ASketchIsCloseToTheSolution) {
  const auto game = test_game("case1");
  const BvpSolver solver(*game, BvpSettings::defaults(game->info()));
  const Eigen::VectorXd start = vector_of({15.38099, 19.40763, 18.1505, 18.68993});
  const Equilibrium solution = solver.solve(start);
  const Equilibrium sketch = solver.sketch(start);
  ASSERT_TRUE(sketch.has_converged());
  EXPECT_NEAR(sketch.summed_value() / solution.summed_value(), 1, 0.005);
  EXPECT_LT((sketch.states - solution.states).cwiseAbs().maxCoeff(), 0.05);
}

TEST(Waves, CostTheEffortThatIsAskedFor) {
  const auto game = test_game("linear_quadratic");
  const Eigen::VectorXd start = vector_of({1});
  const RowMatrix controls = Waves(*game, start.data(), vector_of({0, 0}).data())
                                 .draw(RandomStream(Purpose::checks), 50, 0.7, 8);
  EXPECT_NEAR(Play(*game, start, controls, 1).running_cost(), 0.7, 1e-9);
}

TEST(Pontryagin, KeepsOnlyTheCostatesThatReachAControl) {
  EXPECT_EQ(test_game("case1")->info().active_costates, std::vector({0, 1, 6, 7}));
  EXPECT_EQ(test_game("lopsided")->info().active_costates, std::vector({0, 1, 2, 3, 5}));
}

TEST(Pontryagin, JacobianMatchesFiniteDifferencesThroughTheControls) {
  const auto game = test_game("lopsided");
  PontryaginSystem system(*game);
  // The second point puts `push` on its bound.
  for (const Eigen::VectorXd& y : {vector_of({0.1, 1, 0.6, 0.5, -0.4, 0.3, 1, -2}),
                                   vector_of({0.1, 1, 0.6, 9, -0.4, 0.3, 1, -2})}) {
    Eigen::VectorXd ahead;
    Eigen::VectorXd behind;
    RowMatrix jacobian;
    system.rates(0.7, y, ahead, &jacobian);
    for (int i = 0; i < y.size(); ++i) {
      const Eigen::VectorXd shift = 1e-4 * Eigen::VectorXd::Unit(y.size(), i);
      system.rates(0.7, y + shift, ahead, nullptr);
      system.rates(0.7, y - shift, behind, nullptr);
      EXPECT_LT(((ahead - behind) / 2e-4 - jacobian.col(i)).norm(), 1e-4) << "column " << i;
    }
  }
}

TEST(Bvp, ResolvesAShortEncounterInALongHorizon) {
  const auto game = test_game("case1", {"game.horizon=20"});
  const BvpSolver solver(*game, BvpSettings::defaults(game->info()));
  for (const std::vector<double>& start : {std::vector{19.4547, 21.7223, 17.7272, 22.5413},
                                           {16.1361, 24.5084, 19.9017, 21.4159},
                                           {17.3377, 21.2561, 16.3400, 23.9207},
                                           {16.6324, 23.3807, 18.7939, 23.0939}}) {
    const Equilibrium result = solver.solve(vector_of(start));
    ASSERT_TRUE(result.has_converged());
    EXPECT_GT(result.least_gap, 0);
    // More time to regain the cruising speed can only help.
    EXPECT_LT(result.summed_value(),
              BvpSolver(*test_game("case1"), {}).solve(vector_of(start)).summed_value());
  }
}

}  // namespace
}  // namespace emp
