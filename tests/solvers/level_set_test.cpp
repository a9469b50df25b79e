#include <ATen/TensorOperators.h>
#include <ATen/ops/stack.h>
#include <fmt/format.h>

#include "run/experiment.hpp"
#include "solvers/grid_polisher.hpp"
#include "support/support.hpp"

namespace emp {
namespace {

struct Solved {
  Experiment experiment;
  LevelSet grid;

  Solved(const std::string& name, const Overrides& overrides)
      : experiment(Experiment::from(test_config(name, overrides))),
        grid(solve_level_set(*experiment.game, experiment.level_set)) {}

  Tensor at(const Tensor& field, const Tensor& states) const {
    return grid.interpolate(experiment.game->info(), field, states);
  }
};

/// The mean errors of the first player's V(x, z), and of both players' least budgets.
std::pair<double, double> toy_errors(const std::string& scheme, int cells) {
  const Solved toy(
      "toy",
      {fmt::format("levelset={{scheme: {0}, points: {{x: {1}}}, budget_points: {1}, period: {2}}}",
                   scheme, cells + 1, 2.0 / cells)});
  const Tensor starts = EvaluationSettings().stream(toy.experiment.game->info(), 500);
  const Tensor first = starts.select(1, 0);
  const Tensor second = starts.select(1, 1);
  const Tensor reach = (first + 1).minimum((first + second) / 2);
  const Tensor values = at::stack({-reach, (second - 1).maximum((first + second) / 2)});

  // The player stops where its gap and its overspending balance, as far as it can get there.
  Tensor error = first.new_zeros({});
  for (int slice = 0; slice <= cells; slice += cells / 8) {
    const double z = -2 + 4.0 * slice / cells;
    const auto worst = [&](const Tensor& stop) {
      return (stop - second + 1).clamp_max(0).maximum(-stop - z);
    };
    const Tensor exact = worst(((second - 1 - z) / 2).clamp(first, reach)).minimum(worst(reach));
    error += (toy.at(toy.grid.epigraph.select(1, slice), starts)[0] - exact).abs().mean() / 9;
  }
  return {error.item<double>(),
          (toy.at(toy.grid.values, starts) - values).abs().mean().item<double>()};
}

TEST(LevelSet, ConvergesToTheToyGamesClosedForm) {
  // The least budget lies on a kink of V, which a first-order scheme smears by the root of a cell.
  for (const auto& [scheme, rate, last] : {std::tuple{"upwind", 0.85, 0.06}, {"weno", 0.7, 0.01}}) {
    std::pair coarser{1.0, 1.0};
    for (const int cells : {24, 48, 96}) {
      const auto errors = toy_errors(scheme, cells);
      EXPECT_LT(errors.first, 0.6 * coarser.first);
      EXPECT_LT(errors.second, rate * coarser.second);
      coarser = errors;
    }
    EXPECT_LT(coarser.first, 0.02);
    EXPECT_LT(coarser.second, last);
  }
}

TEST(LevelSet, FindsSmoothValuesToTheOrderOfItsScheme) {
  const auto error = [](const std::string& settings) {
    const Solved solved("apart", {"levelset={period: 0.005, " + settings + "}"});
    const Tensor starts = EvaluationSettings().stream(solved.experiment.game->info(), 100);
    return (solved.at(solved.grid.values, starts) - (1 - starts).square().t() / 2)
        .abs()
        .mean()
        .item<double>();
  };
  const double coarse = error("scheme: upwind, points: {x: 41}");
  EXPECT_NEAR(error("scheme: upwind, points: {x: 81}") / coarse, 0.5, 0.1);
  EXPECT_LT(error("scheme: weno, points: {x: 41}"), coarse / 5);
  EXPECT_LT(error("equation: epigraph, points: {x: 41}, budgets: [-1, 9], budget_points: 21"),
            0.05);
}

TEST(LevelSet, FindsCase1sUnavoidableCollisions) {
  const Solved solved("case1", {"game.horizon=0.7",
                                "levelset={equation: safety, scheme: upwind, period: 0.05, "
                                "points: {d: 48, v: 7}, domain: {d: [28, 39.75], v: [12, 24]}}"});
  // Too late to part, far enough apart, and one already through.
  const Tensor starts = to_tensor(
      std::array{30.0, 18.0, 31.0, 18.0, 28.5, 18.0, 35.0, 18.0, 30.0, 18.0, 39.5, 18.0}, {3, 4});
  const Tensor worst = solved.at(solved.grid.worst_constraints, starts)[0];
  EXPECT_GT(worst[0].item<double>(), 0.5);
  EXPECT_LT(worst[1].item<double>(), -0.5);
  EXPECT_LT(worst[2].item<double>(), -0.75);
}

TEST(LevelSet, WrapsAnglesAndAgreesWithTheFeedbackEquilibriumOfIterativeLq) {
  const Solved solved("lopsided", {"levelset={points: {x: 48, heading: 16, y: 41}, period: 0.02}"});
  const Game& game = *solved.experiment.game;
  const Tensor starts = to_tensor(std::array{-0.4, 3.1, 1.5, -0.2, 8.0, 1.4}, {2, 3});
  const Solutions local =
      solve_starts(game.info(), IlqSolver(game, {.clips_hessians = false}, {}), starts);
  EXPECT_TRUE(
      is_close(solved.at(solved.grid.values, starts), local.costs_to_go.select(1, 0).t(), 0.03));
  EXPECT_TRUE(solved.at(solved.grid.values, starts + 100).isnan().all().item<bool>());
}

TEST(LevelSet, ItsPolishedValueIsTheClosedFormWhereTheCarsJustMiss) {
  const Solved solved("case1", {"levelset.points={d: 19, v: 9}"});
  const Experiment& experiment = solved.experiment;
  const IlqSolver local(*experiment.game, experiment.ilq, experiment.bvp);
  const Equilibrium result =
      GridPolisher(*experiment.game, solved.grid, local)
          .solve(Eigen::Vector4d(15.317661, 19.3955905, 17.7956555, 24.2172841));
  // The closed form leaves out the penalty's tail, which is 1% here.
  EXPECT_NEAR(result.summed_value(), (square(19.3955905 - 18) + square(24.2172841 - 18)) / 4, 0.2);
}

TEST(LevelSet, RefusesWhatCannotFit) {
  EXPECT_TRUE(mentions(error_of([] { Solved("case1", {"levelset.points={d: 4000, v: 1000}"}); }),
                       {"4000 x 1000 x 4000 x 1000", "GiB"}));
  EXPECT_TRUE(mentions(error_of([] { Solved("case2", {}); }), {"up to 4", "has 8"}));
}

}  // namespace
}  // namespace emp
