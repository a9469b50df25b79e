#include <ATen/TensorOperators.h>

#include "emp/sim/sweep.hpp"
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
  EXPECT_NEAR(result.least_gaps.item<double>(), -0.1, 0.01);
}

}  // namespace
}  // namespace emp
