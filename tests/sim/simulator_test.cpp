#include <ATen/TensorOperators.h>

#include "sim/sweep.hpp"
#include "support/support.hpp"

namespace emp {
namespace {

/// Ignores the state, so that moving a start leaves the controls held.
FeedbackLaw ramp(const Tensor& first, const Tensor& rate) {
  return FeedbackLaw([=](const States& at) { return first + at.times.unsqueeze(1) * rate; });
}

FeedbackLaw constant(const std::vector<double>& controls) {
  return ramp(to_tensor(controls), to_tensor(controls) * 0);
}

Totals play(const Game& game, const Controller& controller, const Tensor& starts,
            const TimeGrid& grid) {
  const Trajectories played = simulate(game, self_play(controller), starts, grid);
  return totals(game, played, period_outcomes(game, played, Derivatives::none));
}

class Sweeps : public testing::TestWithParam<const char*> {};

INSTANTIATE_TEST_SUITE_P(Games, Sweeps, all_games(), game_name);

TEST_P(Sweeps, CostatesMatchFiniteDifferencesOfTheCostWithControlsHeld) {
  const auto game = test_game(GetParam());
  const GameInfo& info = game->info();
  const int64_t count = 24;
  const Tensor starts = sample_box(info.starts, RandomStream(Purpose::checks), count);
  const Tensor lower = to_tensor(info.controls.lower);
  const Tensor upper = to_tensor(info.controls.upper);
  const FeedbackLaw script = ramp(
      (lower + upper) / 2, 0.02 * (upper - lower) * random_tensor({count, info.num_controls()}));
  const TimeGrid grid = TimeGrid::covering(info.horizon, 0.05, 0.01);

  const Trajectories played = simulate(*game, self_play(script), starts, grid);
  const Labels labels =
      sweep_backward(*game, played, period_outcomes(*game, played, Derivatives::by_states));
  ASSERT_TRUE(play(*game, script, starts, grid).collided().any().item<bool>())
      << "the penalty must take part";
  for (const auto& labelled : {std::pair{labels.cost_to_go, &Totals::costs},
                               {labels.worst_constraint, &Totals::worst_constraints}}) {
    const auto from = [&](const Tensor& x) {
      return play(*game, script, x, grid).*labelled.second;
    };
    const Tensor at_start = labelled.first.slice(1, 0, count);
    EXPECT_TRUE(is_close(at_start.select(2, jet::value), from(starts), 1e-12));
    EXPECT_TRUE(is_close(at_start.slice(2, jet::gradient), finite_differences(from, starts), 1e-6));
  }
}

TEST(Sweep, TheJumpMultiplierActsOnlyOnAViolationAndAddsNoCost) {
  const auto game = test_game("case1");
  const Tensor tie_and_clear =
      to_tensor(std::vector<double>{15, 18, 16, 18, 15, 18, 30, 18}, {2, 4});
  const Trajectories played = simulate(*game, self_play(constant({0, 0})), tie_and_clear,
                                       TimeGrid::covering(3, 0.05, 0.01));
  const Tensor jets =
      sweep_backward(*game, played, period_outcomes(*game, played, Derivatives::by_states),
                     {.multiplier = Multiplier::jump})
          .cost_to_go[0];
  EXPECT_NEAR(jets[0][jet::value].item<double>(), -69e-6, 1e-12);
  EXPECT_GT(jets[0][jet::gradient].item<double>(), 1) << "the car behind gains by dropping back";
  EXPECT_NEAR(jets[1][jet::gradient].item<double>(), -1e-6, 1e-12);
}

TEST(Simulator, EachSeatHasItsOwnController) {
  const FeedbackLaw first = constant({2, 9});
  const FeedbackLaw second = constant({9, -1});
  const Tensor start = to_tensor(std::vector<double>{15, 20, 16, 22}, {1, 4});
  const Trajectories played =
      simulate(*test_game("case1"), {&first, &second}, start, TimeGrid::covering(3, 0.02, 0.005));
  EXPECT_TRUE(is_close(played.states[-1][0],
                       to_tensor(std::vector{15 + 60 + 9.0, 26.0, 16 + 66 - 4.5, 19.0}), 1e-12));
}

TEST(Simulator, SeesACollisionBetweenControlUpdates) {
  const auto game = test_game("case2");
  // They meet at t = 0.75 and close at 50 m/s, so they are 12.5 m apart at both nearby updates.
  const Tensor start = to_tensor(std::vector<double>{16.25, 3, 0, 25, 16.25, 4.4, 0, 25}, {1, 8});
  const Totals result =
      play(*game, constant({0, 0, 0, 0}), start, TimeGrid::covering(3, 0.5, 0.005));
  EXPECT_TRUE(result.collided().item<bool>());
  EXPECT_NEAR(result.least_gap().item<double>(), -0.1, gap_tolerance);
}

TEST(Simulator, FindsTheCornerOfAGapBetweenTheStepsOfTheIntegration) {
  const auto game = test_game("case1");
  const Tensor starts = sample_box(game->info().starts, RandomStream(Purpose::checks), 500);
  // Coasting, the cars are equally far from the centre, on either side of it, at this time.
  const auto [d1, v1, d2, v2] = std::tuple{starts.select(1, 0), starts.select(1, 1),
                                           starts.select(1, 2), starts.select(1, 3)};
  const Tensor exact = (d1 + v1 * (73 - d1 - d2) / (v1 + v2) - 36.5).abs() - 2.25;
  for (const double step : {0.0025, 0.37, 3.0}) {
    const Tensor found =
        play(*game, constant({0, 0}), starts, TimeGrid::covering(3, 3, step)).least_gap();
    EXPECT_LE((found - exact).abs().max().item<double>(), gap_tolerance) << step;
  }
}

TEST(Simulator, FindsTheLeastGapOfACurvedPathInOneStep) {
  // The first car brakes to rest 0.1 m inside the crossing, where the other stands, and backs out.
  const Tensor start = to_tensor(std::vector<double>{24.35, 10, 36.5, 0}, {1, 4});
  const Totals result =
      play(*test_game("case1"), constant({-5, 0}), start, TimeGrid::covering(3, 3, 3));
  EXPECT_NEAR(result.least_gap().item<double>(), -0.1, gap_tolerance);
}

}  // namespace
}  // namespace emp
