#include <ATen/TensorOperators.h>

#include "emp/controller.hpp"
#include "emp/evaluate.hpp"
#include "emp/train.hpp"
#include "eval/reach/opponents.hpp"
#include "run/experiment.hpp"
#include "support/random_runs.hpp"

namespace emp {
namespace {

/// The chase's value, where the chaser is faster by `closing`.
Tensor chase_values(const States& at, double closing) {
  return at.values.select(1, 0) - at.values.select(1, 1) - closing * (1 - at.times);
}

States chase_starts(const Game& game, double time) {
  const Tensor starts = sample_box(game.info().starts, RandomStream(Purpose::checks), 200);
  return {starts.new_full(200, time), starts};
}

TEST(Reach, TheGridMatchesTheClosedFormForEachAuthority) {
  for (const auto& [setting, closing] : {std::pair{"reach.authority=1", 1.0},
                                         {"reach.authority=0.75", 0.5},
                                         {"reach.bounds.chase=[-2, 0.5]", 0.0},
                                         {"reach.allies=[1, 2]", 0.0}}) {
    const Experiment experiment = Experiment::from(test_config("chase", {setting}));
    const LevelSet grid = solve_level_set(*experiment.game, experiment.level_set);
    for (const double time : {0.0, 0.33}) {
      const States at = chase_starts(*experiment.game, time);
      EXPECT_TRUE(is_close(grid_values(experiment.game->info(), grid, time, at.values),
                           chase_values(at, closing), 1e-4))
          << setting;
    }
  }
}

TEST(Reach, LearnsTheClosedFormAndItsFilterKeepsARecklessRunnerSafe) {
  const TrainedModel model = train(test_config("chase", {"training.steps=1500"}));
  const Game& game = model.game();
  const States first = chase_starts(game, 0);
  EXPECT_TRUE(is_close(model.safety_values(0, first), chase_values(first, 1), 0.01));

  const FeedbackLaw reckless(
      [](const States& at) { return to_tensor(std::vector{-1.0, 2.0}).repeat({at.size(), 1}); });
  const FeedbackLaw filtered = model.filter(reckless);
  const TimeGrid grid = TimeGrid::covering(1, 0.01, 0.01);
  const Tensor is_safe = chase_values(first, 1) > 0.03;
  const auto collisions = [&](const Controller& own) {
    const Trajectories played = simulate(game, self_play(own), first.values, grid);
    return (totals(game, played).collided() & is_safe).sum().item<int>();
  };
  EXPECT_GT(collisions(reckless), 100);
  EXPECT_EQ(collisions(filtered), 0);

  // dV/dt = run - 2 + 1, so the least change is the speed at which V falls at the allowed rate.
  const ReachSettings& settings = model.run().reach_policy().settings();
  const Tensor needed = 1 - settings.rate * (model.safety_values(0, first) - settings.margin);
  EXPECT_TRUE(is_close(filtered.controls(first).select(1, 0), needed.clamp(-1, 1), 0.05));

  const Scores scores = evaluate(model, {.settings = {"evaluation={starts: 100, certify: 500}"}});
  EXPECT_EQ(scores.verdict.status(), Verdict::Status::ok);
  const Json& certificate = scores.metrics["certificate"];
  EXPECT_EQ(certificate["collisions_by_opponent"],
            Json({{"learned", 0}, {"adversarial", 0}, {"random", 0}, {"grid", 0}}));
  EXPECT_GT(certificate["ground_truth"]["accepted_share"], 0.95);
}

TEST(Reach, AnUntrainedValueFails) {
  EXPECT_EQ(evaluate(TrainedModel(random_run("chase"))).verdict.status(), Verdict::Status::failed);
}

TEST(Reach, IdenticalPlayersShareANetworkAndAlliesAValue) {
  const TrainedModel apart(random_run("queue", {"method=reach"}));
  const States at = random_states(apart.game().info(), 10);
  EXPECT_TRUE(is_close(apart.safety_values(1, at),
                       apart.safety_values(0, {at.times, at.values.roll(-1, 1)}), 1e-5));
  const TrainedModel allied(random_run("queue", {"method=reach", "reach.allies=[2, 3]"}));
  EXPECT_TRUE(allied.safety_values(1, at).equal(allied.safety_values(2, at)));
  EXPECT_FALSE(allied.safety_values(0, at).equal(allied.safety_values(2, at)));
}

TEST(Reach, SaysWhatAGameOrARunLacks) {
  const auto fault = [](const std::string& name, const Overrides& overrides) {
    return error_of([&] { Experiment::from(test_config(name, overrides)); });
  };
  EXPECT_TRUE(mentions(fault("chase", {"method=emp"}), {"running_cost", "use reach"}));
  EXPECT_TRUE(mentions(fault("apart", {"method=reach"}), {"gaps"}));
  EXPECT_TRUE(mentions(fault("chase", {"reach.allies=[1, 3]"}), {"reach.allies", "at most 2"}));
  EXPECT_TRUE(mentions(fault("chase", {"reach.bounds.chase=[-3, 3]"}), {"within game.controls"}));
  const TrainedModel model(random_run("chase"));
  EXPECT_TRUE(mentions(error_of([&] { model.safety_values(1, chase_starts(model.game(), 0)); }),
                       {"player 2", "reach.players"}));
}

}  // namespace
}  // namespace emp
