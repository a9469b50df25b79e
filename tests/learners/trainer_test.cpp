#include "learners/trainer.hpp"

#include <ATen/TensorOperators.h>
#include <ATen/ops/where.h>

#include "commands/tables.hpp"
#include "support/support.hpp"

namespace emp {
namespace {

/// Fits a network to x², with the two halves of the rows standing in for the players.
TrainingStage parabola_stage(int steps) {
  const Mlp network({.width = 32}, Backend::fused, RandomStream(Purpose::weights), at::kFloat);
  const Tensor x = random_tensor({64, 1}).to(at::kFloat);
  return {.name = "fit",
          .schedule = {.steps = steps, .learning_rate = 1e-2},
          .networks = {network},
          .batch =
              [=](const Batch& /*data*/) {
                Batch batch;
                batch.add("error",
                          (network.jets(x).slice(1, 0, 1) - x * x).view({two_players, -1}));
                return batch;
              },
          .losses = {{"distance", 3, [](const Batch& batch) { return batch["error"].abs(); }}}};
}

TEST(Trainer, EachOptimiserFitsAParabolaAndLogsItsLoss) {
  for (const OptimiserKind kind : {OptimiserKind::adam, OptimiserKind::muon}) {
    Checkpoint checkpoint;
    Trainer({.optimiser = {.kind = kind}, .log_every = 50}, at::kFloat, 600, checkpoint)
        .run(parabola_stage(600));
    const TrainingLog& log = checkpoint.log;
    ASSERT_EQ(log.size(), 12);
    const NamedNumbers& last = log.back().figures;
    EXPECT_LT(last[0].second, 0.005);
    EXPECT_NEAR(last[1].second, 3 * last[0].second, 1e-7);
    EXPECT_TRUE(to_csv(log).starts_with("stage,step,seconds,distance,distance_weighted\nfit,50,"));
  }
}

TEST(Trainer, ANaNStopsTheRunAndNamesTheLossAndStep) {
  Checkpoint checkpoint;
  Trainer trainer({}, at::kFloat, 500, checkpoint);
  TrainingStage stage = parabola_stage(500);
  stage.losses.push_back({"poison", 1, [&](const Batch& batch) {
                            return at::where(trainer.clock().step() == 136, NAN,
                                             batch["error"].abs());
                          }});
  EXPECT_TRUE(mentions(error_of<std::runtime_error>([&] { trainer.run(stage); }),
                       {"'poison'", "step 137", "'fit'"}));
}

TEST(ScheduleClock, FollowsTheSchedule) {
  ScheduleClock clock(at::kDouble);
  clock.start({.steps = 100,
               .learning_rate = 1,
               .warmup_steps = 10,
               .window_steps = 50,
               .first_penalty = 0.01,
               .penalty_steps = 8});
  for (int step = 0; step < 4; ++step) clock.tick();
  EXPECT_NEAR(clock.learning_rate().item<double>(), 0.96 * 0.5, 1e-12);
  EXPECT_NEAR(clock.window().item<double>(), 0.1, 1e-12);
  EXPECT_NEAR(clock.penalty_share().item<double>(), 0.1, 1e-12);
}

}  // namespace
}  // namespace emp
