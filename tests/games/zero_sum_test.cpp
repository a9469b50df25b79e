#include <ATen/TensorOperators.h>
#include <ATen/ops/cat.h>

#include "support/closed_forms.hpp"

namespace emp::zero_sum {
namespace {

class ZeroSumGame : public testing::TestWithParam<const char*> {
 protected:
  Experiment experiment = test_experiment(GetParam());
  const Game& game = *experiment.game;
  const GameInfo& info = game.info();
};

TEST_P(ZeroSumGame, JetsAreTheDerivativesOfTheirValues) {
  const Tensor states = embed(info, feasible_starts(game, RandomStream(Purpose::checks), 20));
  const Tensor points = at::cat({states, 2 * random_tensor(states.sizes())}, 1);
  const std::vector<std::function<Tensor(const Tensor&)>> queries{
      [&](const Tensor& y) { return saddle_controls(game, y); },
      [&](const Tensor& y) { return field(game, y, saddle_controls(game, y)); },
      [&](const Tensor& y) { return ends(game, y); }};
  for (const auto& query : queries) {
    EXPECT_TRUE(is_close(
        query(points).slice(2, 1),
        finite_differences([&](const Tensor& y) { return values_of(query(y)); }, points), 1e-6));
  }
}

TEST_P(ZeroSumGame, TheBvpSolverMatchesTheClosedForm) {
  const Tensor starts =
      at::cat({experiment.starts(), feasible_starts(game, RandomStream(Purpose::checks), 12)});
  const std::vector<Path> paths = solve_bvps(game, {}, embed(info, starts));
  for (int64_t i = 0; i < starts.size(0); ++i) {
    const double* start = rows_of<const double>(starts)[i];
    EXPECT_TRUE(
        matches(info, paths[i], closed_form(info.name, {start, start + info.num_states()}), 1e-7))
        << i;
  }
}

TEST_P(ZeroSumGame, PlayByTheExactValueEarnsThatValue) {
  // A game without a closed form in its code is played by the one that the tests have.
  const auto exact_jets = [&](const Tensor& at) {
    if (info.has_exact_value) return exact_values(game, at);
    EXPECT_EQ(info.name, "tug");
    return at::cat(
        {2 * at.narrow(1, 0, 1), to_tensor(std::vector{2.0, 0.0}).expand({at.size(0), 2})}, 1);
  };
  const Tensor start = embed(info, experiment.starts());
  const double value = closed_form(info.name, info.start).payoff;
  EXPECT_NEAR(exact_jets(start)[0][0].item<double>(), value, 1e-9);
  const Strategy exact = follow_value(game, exact_jets);
  EXPECT_NEAR(play(game, {exact, exact}, start, {.period = 0.01}).payoffs.item<double>(), value,
              1e-4);

  // Against a feedback law, and only against that, neither player gains by deviating.
  const Tensor errors = 0.3 * random_tensor({16, info.num_controls()});
  const Strategy deviant = [&](const Tensor& at) { return project(info, exact(at) + errors); };
  const Tensor starts = start.repeat({16, 1});
  EXPECT_GT(play(game, {deviant, exact}, starts, {.period = 0.01}).payoffs.min().item<double>(),
            value - 1e-3);
  const Plays against_pursuer = play(game, {exact, deviant}, starts, {.period = 0.01});
  EXPECT_LT(against_pursuer.payoffs.max().item<double>(), value + 1e-3);
}

INSTANTIATE_TEST_SUITE_P(Games, ZeroSumGame,
                         testing::Values("lady_in_the_lake", "isotropic_rocket", "guarding_a_line",
                                         "tug"),
                         game_name);

TEST(Lake, SaysWhyAStartIsNotFeasible) {
  const auto game = test_experiment("lady_in_the_lake").game;
  EXPECT_EQ(game->start_fault(std::array{0.3, -3.07}), "");
  EXPECT_TRUE(mentions(game->start_fault(std::array{0.3, 2.8}), {"going back", "3.0639"}));
  EXPECT_TRUE(mentions(game->start_fault(std::array{0.1, 3.1}), {"below game.speed"}));
  EXPECT_TRUE(mentions(game->start_fault(std::array{1.0, 3.1}), {"already over"}));
  EXPECT_TRUE(mentions(test_experiment("lady_in_the_lake", {"game.speed=0.2"})
                           .game->start_fault(std::array{0.3, 3.09}),
                       {"too slow"}));
}

TEST(Lake, RejectsTheExtremalThatGoesTheLongWayRound) {
  // The equilibrium from the mirrored side of the start's angle, turned to begin at the start.
  const Experiment experiment = test_experiment("lady_in_the_lake");
  const Game& game = *experiment.game;
  const Path mirrored = solve_bvp(game, {}, embed(game.info(), to_tensor(std::array{0.3, -3.1})));
  const auto examined = [&](double turn) {
    const Tensor rotation =
        to_tensor(std::array{1.0, 0.0, 0.0, 0.0, std::cos(turn), -std::sin(turn), 0.0,
                             std::sin(turn), std::cos(turn)},
                  {3, 3});
    return examine(game, exact_controls(game), mirrored.final_time,
                   [&](const Tensor& /*shares*/) {
                     return mirrored.points.view({-1, 3}).mm(rotation).view({-1, 6});
                   })
        .status;
  };
  EXPECT_EQ(examined(0), PathStatus::converged);
  EXPECT_EQ(examined(-0.1), PathStatus::inadmissible);
}

TEST(ZeroSumChecks, RefuseControlsThatMultiplyAndGamesOfTheOtherKind) {
  EXPECT_TRUE(mentions(error_of([] { test_experiment("tug", {"game.control_product=1"}); }),
                       {"brute-force"}));
  EXPECT_TRUE(mentions(error_of([] { test_experiment("case1"); }), {"emp_train"}));
  EXPECT_TRUE(mentions(error_of([] { test_game("tug"); }), {"saldg_train"}));
  EXPECT_TRUE(mentions(error_of([] { test_experiment("tug", {"saldg.payoff=surrogate"}); }),
                       {"surrogate_payoff"}));
}

}  // namespace
}  // namespace emp::zero_sum
