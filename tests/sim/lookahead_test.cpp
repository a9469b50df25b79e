#include "emp/sim/lookahead.hpp"

#include <ATen/TensorOperators.h>

#include "emp/learners/emp/rollouts.hpp"
#include "emp/sim/opponents.hpp"
#include "support/support.hpp"

namespace emp {
namespace {

/// The law under these tests never evades, so all that is avoided is the look-ahead's doing.
class Lookahead : public testing::Test {
 protected:
  Trajectories play(const Seats& seats, const std::vector<double>& start) const {
    return simulate(*game, seats, to_tensor(start, {1, 4}), grid);
  }
  bool collides(const Trajectories& played) const {
    return totals(*game, played, period_outcomes(*game, played, Derivatives::none))
        .collided()
        .item<bool>();
  }
  LookaheadController make() const { return {*game, coasting, grid, {}}; }

  std::shared_ptr<const Game> game = test_game("case1");
  TimeGrid grid = TimeGrid::covering(3, 0.02, 0.005);
  FeedbackLaw coasting = constant_opponent(*game);
};

TEST_F(Lookahead, LeavesASafeLawAloneUnlessItsFirstSearchFindsACheaperOpening) {
  const LookaheadController content(*game, coasting, grid, {.always_searches_first = false});
  const Trajectories left_alone = play(self_play(content), {15, 18, 20, 25});
  EXPECT_EQ(left_alone.controls.count_nonzero().item<int>(), 0);

  const auto cost = [&](const Trajectories& played) {
    return totals(*game, played, period_outcomes(*game, played, Derivatives::none))
        .costs.sum()
        .item<double>();
  };
  EXPECT_LT(cost(play(self_play(make()), {15, 18, 20, 25})), cost(left_alone));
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

TEST_F(Lookahead, AnAdversaryForcesTheCollisionThatACoastingCarMisses) {
  const FeedbackLaw adversary = adversarial_opponent(*game, coasting, grid, 1);
  for (const std::vector<double>& start : {std::vector<double>{20, 18, 14, 18}, {14, 18, 20, 18}}) {
    EXPECT_FALSE(collides(play(self_play(coasting), start)));
    EXPECT_TRUE(collides(play({&coasting, &adversary}, start)));
  }
}

TEST(DeviatingRollouts, KeepOnlyRowsFromWhichTheControllerPlays) {
  const auto game = test_game("case1");
  const EmpSettings settings{.rollouts = {.deviating_share = 0.5}};
  const EmpNetworks networks =
      EmpNetworks::make(game, {}, RandomStream(Purpose::weights), at::kFloat);
  const EmpPolicy policy(game, networks, settings.control);
  int deviations = 0;
  const RolloutSampler sampler(game, settings, TimeGrid::covering(3, 0.05, 0.01), 200,
                               RandomStream(Purpose::rollouts), Clock(at::kFloat));
  const Batch all = sampler.sample(networks, [&](const Rollouts& rollouts) {
    const Trajectories& played = rollouts.played;
    const Tensor deviates =
        (policy.controls(played.nodes(0, 60)).view_as(played.controls) - played.controls).abs() >
        1e-5;
    deviations += deviates[0].any(1).sum().item<int>();
    EXPECT_FALSE(deviates.all(2).any().item<bool>()) << "only one player deviates";

    Batch rows = rollout_rows(played.nodes(), rollouts.labels);
    const Tensor first_kept =
        rollouts.on_policy(rows)["rollout.time"].view({-1, played.size()}).amin(0);
    EXPECT_FALSE(
        (deviates.any(2) & (played.times.slice(0, 0, 60) >= first_kept)).any().item<bool>());
    EXPECT_TRUE((first_kept < rollouts.deviation_ends + 0.0501).all().item<bool>());
    return rows;
  });
  EXPECT_NEAR(deviations, 100, 25);
  EXPECT_EQ(all["rollout.cost_label"].size(1), 200 * 61);
}

}  // namespace
}  // namespace emp
