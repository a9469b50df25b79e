#include "emp/sim/lookahead.hpp"

#include <ATen/TensorOperators.h>

#include "emp/sim/opponents.hpp"
#include "support/support.hpp"

namespace emp {
namespace {

/// The law under these tests never evades, so all that is avoided is the look-ahead's doing.
class Lookahead : public testing::Test {
 protected:
  Trajectories play(const PlayerControllers& seats, const std::vector<double>& start) const {
    return simulate(*game, seats, to_tensor(start, {1, 4}), grid);
  }
  bool collides(const Trajectories& played) const {
    return totals(*game, played).collided().item<bool>();
  }
  LookaheadController make() const { return {*game, coasting, grid, {}}; }

  std::shared_ptr<const Game> game = test_game("case1");
  TimeGrid grid = TimeGrid::covering(3, 0.02, 0.005);
  FeedbackLaw coasting = constant_opponent(*game);
};

TEST_F(Lookahead, LeavesASafeLawAloneThoughAnOpeningWouldBeCheaper) {
  EXPECT_EQ(play(self_play(make()), {15, 18, 20, 25}).controls.count_nonzero().item<int>(), 0);
}

TEST_F(Lookahead, KeepsPlaysApartByTheirMemories) {
  const LookaheadController shared = make();
  std::array<LookaheadController::Memory, 2> memories;
  const std::vector<double> tie{16, 19, 16, 19};
  const FeedbackLaw interleaved([&](const States& at) {
    Tensor controls = shared.controls(at, memories[0]);
    shared.controls({at.times, at.values + to_tensor(std::vector{0.0, 0.0, 30.0, 0.0})},
                    memories[1]);
    return controls;
  });
  EXPECT_TRUE(
      play(self_play(interleaved), tie).controls.equal(play(self_play(make()), tie).controls));
}

TEST_F(Lookahead, TwoCopiesAgreeOnWhoGoesFirstFromIdenticalStates) {
  const std::vector<double> tie{16, 19, 16, 19};
  EXPECT_TRUE(collides(play(self_play(coasting), tie)));
  const LookaheadController first = make();
  const LookaheadController second = make();
  const Trajectories played = play({&first, &second}, tie);
  EXPECT_FALSE(collides(played));
  EXPECT_TRUE(played.controls.equal(play(self_play(make()), tie).controls));
}

TEST_F(Lookahead, PlansAgainWhenTheOpponentLeavesThePlan) {
  // The other car is safely behind, until it speeds up.
  const std::vector<double> start{20, 18, 14, 18};
  const FeedbackLaw speeding(
      [](const States& at) { return at.values.new_full({at.size(), 2}, 4); });
  const LookaheadController wary = make();
  EXPECT_FALSE(collides(play(self_play(coasting), start)));
  EXPECT_TRUE(collides(play({&coasting, &speeding}, start)));
  EXPECT_FALSE(collides(play({&wary, &speeding}, start)));
}

TEST_F(Lookahead, KeepsItsMarginWhereACloserPlanIsCheaper) {
  const auto unpenalised = test_game("case1", {"game.penalty_weight=0"});
  const Tensor starts =
      sample_box({{15, 18, 15, 18}, {16, 19, 16, 19}}, RandomStream(Purpose::checks), 20);
  const LookaheadController wary(*unpenalised, coasting, grid, {.margin = 0.5});
  const Trajectories played = simulate(*unpenalised, self_play(wary), starts, grid);
  EXPECT_GE(totals(*unpenalised, played).least_gap().min().item<double>(), 0.5);
}

TEST_F(Lookahead, TakesFloatsAndForgetsThePlansOfEarlierPlays) {
  const LookaheadController used = make();
  const States first{to_tensor(std::vector{0.0}),
                     to_tensor(std::vector{16.0, 19.0, 16.02, 19.0}, {1, 4})};
  const States second{first.times, first.values.roll(2, 1)};
  const Tensor controls = used.controls(first.to(at::kFloat));
  EXPECT_EQ(controls.scalar_type(), at::kFloat);
  EXPECT_TRUE(used.controls(second).equal(make().controls(second)));
  EXPECT_FALSE(used.controls(second).equal(controls.to(at::kDouble)));
}

TEST(LookaheadInOneSeat, DoesNotSwerveForTheConstraintsOfOthers) {
  // The last two players run into each other, well away from the first.
  const auto game = test_game("queue");
  const TimeGrid grid = TimeGrid::covering(1, 0.05, 0.01);
  const FeedbackLaw still = constant_opponent(*game);
  const FeedbackLaw reckless([](const States& at) {
    return to_tensor(std::vector{0.0, 1.0, -1.0}).repeat({at.size(), 1});
  });
  const auto effort = [&](std::optional<int> seat) {
    const LookaheadController own(*game, still, grid, {}, seat);
    const Tensor start = to_tensor(std::vector{-2.0, 0.3, 1.5}, {1, 3});
    return simulate(*game, seat_among(own, 0, reckless), start, grid)
        .controls.select(2, 0)
        .abs()
        .sum()
        .item<double>();
  };
  EXPECT_EQ(effort(0), 0);
  EXPECT_GT(effort(std::nullopt), 0);
}

TEST_F(Lookahead, StopsCountingOnAnOpponentWhoStaysIdle) {
  // By this law the other car brakes and lets the first one through, but it never does.
  const FeedbackLaw hopeful(
      [](const States& at) { return to_tensor(std::vector{0.0, -5.0}).repeat({at.size(), 1}); });
  const std::vector<double> start{2, 18, 1, 18};
  const LookaheadController own(*game, hopeful, grid, {}, 0);
  EXPECT_FALSE(collides(play(self_play(hopeful), start)));
  EXPECT_TRUE(collides(play({&hopeful, &coasting}, start)));
  EXPECT_FALSE(collides(play({&own, &coasting}, start)));
}

TEST_F(Lookahead, ExpectsAnOpponentToKeepDoingWhatItWasSeenToDo) {
  // Neither the law nor idleness explains a car that speeds up from far behind. Both make it seem
  // harmless until it is too late to get out of its way.
  const FeedbackLaw speeding(
      [](const States& at) { return at.values.new_full({at.size(), 2}, 10); });
  const std::vector<double> start{8, 18, 0, 15};
  const LookaheadController seated(*game, coasting, grid, {}, 0);
  EXPECT_TRUE(collides(play({&coasting, &speeding}, start)));
  const Trajectories played = play({&seated, &speeding}, start);
  EXPECT_FALSE(collides(played));
  EXPECT_EQ(played.controls[0][0][0].item<double>(), 0);
  EXPECT_NE(played.controls[1][0][0].item<double>(), 0) << "one period is enough to see it";
}

TEST_F(Lookahead, KeepsToOnePlanWhenItIsCalledAtAnotherRate) {
  LookaheadController::Memory memory;
  const LookaheadController own = make();
  const FeedbackLaw remembering([&](const States& at) { return own.controls(at, memory); });
  grid = TimeGrid::covering(3, 0.007, 0.005);
  EXPECT_FALSE(collides(play(self_play(remembering), {16, 19, 16, 19})));
  EXPECT_EQ(memory.progress[0].planned_at, 0);
}

TEST(LookaheadInOneSeat, BlamesTheOthersForAMoveThatItsOwnControlCouldExplain) {
  // Both players push one state toward a wall at 3. By the law the other holds back, but it never
  // does.
  const auto game = test_game("linear_quadratic", {"game={drift: 4, controls: {u: [-2, 2]}}"});
  const TimeGrid grid = TimeGrid::covering(1, 0.02, 0.02);
  const FeedbackLaw hopeful(
      [](const States& at) { return to_tensor(std::vector{0.0, -2.0}).repeat({at.size(), 1}); });
  const LookaheadController own(*game, hopeful, grid, {}, 0);
  const Trajectories played = simulate(*game, seat_among(own, 0, constant_opponent(*game)),
                                       to_tensor(std::vector{0.8}, {1, 1}), grid);
  EXPECT_FALSE(totals(*game, played).collided().item<bool>());
}

TEST(RecedingLookahead, KeepsCartsApartLongAfterTheHorizon) {
  // The rear cart is faster, and they would meet after two horizons.
  const auto game = test_game("carts", {"game.receding=true"});
  const FeedbackLaw coasting = constant_opponent(*game);
  const TimeGrid grid = TimeGrid::covering(20, 0.05, 0.05);
  const Tensor start = to_tensor(std::vector{0.0, 2.5, 5.0, 1.5}, {1, 4});
  const auto least_gap = [&](const Controller& controller) {
    return totals(*game, simulate(*game, self_play(controller), start, grid))
        .least_gap()
        .item<double>();
  };
  EXPECT_LT(least_gap(coasting), 0);
  EXPECT_GT(least_gap(LookaheadController(*game, coasting, grid, {})), 0);
}

TEST_F(Lookahead, AnAdversaryForcesTheCollisionThatACoastingCarMisses) {
  const FeedbackLaw adversary = adversarial_opponent(*game, coasting, grid);
  for (const std::vector<double>& start : {std::vector<double>{20, 18, 14, 18}, {14, 18, 20, 18}}) {
    EXPECT_FALSE(collides(play(self_play(coasting), start)));
    EXPECT_TRUE(collides(play({&coasting, &adversary}, start)));
  }
}

}  // namespace
}  // namespace emp
