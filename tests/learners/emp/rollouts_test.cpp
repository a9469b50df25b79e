#include "learners/emp/rollouts.hpp"

#include <ATen/TensorOperators.h>

#include "support/support.hpp"

namespace emp {
namespace {

TEST(DeviatingRollouts, KeepOnlyRowsFromWhichTheControllerPlays) {
  const auto game = test_game("case1");
  const EmpSettings settings{.rollouts = {.deviating_share = 0.5}};
  const EmpNetworks networks =
      EmpNetworks::make(game, {}, RandomStream(Purpose::weights), at::kFloat);
  const EmpPolicy policy(game, networks, settings.control);
  int deviations = 0;
  const RolloutSampler sampler(game, settings, TimeGrid::covering(3, 0.05, 0.01), 200,
                               RandomStream(Purpose::rollouts), ScheduleClock(at::kFloat));
  const Batch all = sampler.sample(networks, [&](const Rollouts& rollouts) {
    const Trajectories& played = rollouts.played;
    const Tensor deviates =
        (policy.controls(played.nodes(0, 60)).view_as(played.controls) - played.controls).abs() >
        1e-5;
    deviations += deviates[0].any(1).sum().item<int>();
    EXPECT_FALSE(deviates.all(2).any().item<bool>()) << "only one player deviates";

    Batch rows = rollout_rows(played.nodes(), rollouts.labels);
    const Tensor first_kept =
        rollouts.rows_to_fit(rows)["rollout.time"].view({-1, played.size()}).amin(0);
    EXPECT_FALSE(
        (deviates.any(2) & (played.times.slice(0, 0, 60) >= first_kept)).any().item<bool>());
    EXPECT_TRUE((first_kept < rollouts.deviation_ends + 0.0501).all().item<bool>());
    return rows;
  });
  EXPECT_NEAR(deviations, 100, 25);
  EXPECT_EQ(all["rollout.cost_label"].size(1), 200 * 61);
}

TEST(HardRollouts, AloneCrowdTheirRowsTowardTheStart) {
  const auto game = test_game("case1");
  const EmpSettings settings{
      .rollouts = {
          .sweep = SweepKind::newton, .deviating_share = 0, .hard_share = 0.3, .hard_focus = 4}};
  const RolloutSampler sampler(game, settings, TimeGrid::covering(3, 0.05, 0.01), 100,
                               RandomStream(Purpose::rollouts), ScheduleClock(at::kFloat));
  const Tensor times =
      sampler.sample(EmpNetworks::make(game, {}, RandomStream(Purpose::weights), at::kFloat),
                     [](const Rollouts& rollouts) {
                       return rollout_rows(rollouts.played.nodes(), rollouts.labels);
                     })["rollout.time"];
  EXPECT_EQ(times.size(0), 100 * 61);
  // Of a hard play's 61 rows, those below 61 (1/61)^(1/4) fall on its first node.
  EXPECT_EQ(times.eq(0).sum().item<int>(), 30 * 22 + 70);
  EXPECT_EQ((times > 2.99).sum().item<int>(), 70);
}

}  // namespace
}  // namespace emp
