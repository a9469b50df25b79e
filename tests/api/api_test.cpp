#include <atomic>
#include <csignal>

#include "emp/controller.hpp"
#include "emp/evaluate.hpp"
#include "emp/solve.hpp"
#include "emp/train.hpp"
#include "support/support.hpp"

namespace emp {
namespace {

Config small_config(const std::string& game, Overrides overrides = {}) {
  overrides.insert(overrides.end(), {"training.steps=600", "anchors={starts: 40, steps: 200}",
                                     "rollouts.states=128", "evaluation.starts=20"});
  return test_config(game, overrides);
}

TEST(Api, TrainsScoresAndSavesInSilence) {
  testing::internal::CaptureStdout();
  testing::internal::CaptureStderr();
  const TrainedModel model = train(small_config("three_pulls"));
  const Scores scores = evaluate(model, {.settings = {"evaluation.starts=7"}});
  EXPECT_EQ(testing::internal::GetCapturedStdout() + testing::internal::GetCapturedStderr(), "");

  EXPECT_EQ(scores.verdict.status(), Verdict::Status::ok) << scores.metrics.dump();
  EXPECT_EQ(scores.controllers.at("network").starts, 7);
  EXPECT_NEAR(scores.controllers.at("network").cost_ratio.value_or(0), 1, 0.02);
  EXPECT_EQ(scores.played.size(), 7);

  model.save(scratch_folder() / "saved");
  EXPECT_EQ(TrainedModel(scratch_folder() / "saved").query(2, 0.3, std::vector{1.0}).controls,
            model.query(2, 0.3, std::vector{1.0}).controls);
  EXPECT_TRUE(
      mentions(error_of([&] { model.save(scratch_folder() / "saved"); }), {"never overwritten"}));
  EXPECT_TRUE(mentions(error_of([&] { evaluate(model, {.settings = {"training.steps=1"}}); }),
                       {"unknown key 'training.steps'"}));
}

TEST(Api, LearnsTheEquilibriumThatTheConfigNames) {
  // With the costs u² and x(1)², each player begins with -x/3 in open loop, and -x/4 in feedback.
  // In open loop the value's own slope is not the costate, so fitting values would pull against it.
  for (const auto& [kind, control] : {std::pair{"open_loop", -1.5 / 3}, {"feedback", -1.5 / 4}}) {
    const TrainedModel model = train(small_config(
        "linear_quadratic", {std::string("game.equilibrium=") + kind, "losses.value=0"}));
    EXPECT_NEAR(model.query(0, 0, std::vector{1.5}).controls[0], control, 0.025) << kind;
  }
}

TEST(Api, ACancelledTrainingContinuesFromItsCheckpointAndLeavesSignalsAlone) {
  const Config config = small_config("alone");
  std::atomic<bool> has_got_far = false;
  TrainOptions options{.checkpoint = scratch_folder() / "api.pt"};
  options.hooks.progress = [&](const Hooks::Progress& progress) {
    if (progress.job != "training" || progress.done != 300) return;
    has_got_far = true;
    EXPECT_EQ(std::signal(SIGTERM, SIG_DFL), SIG_DFL);
  };
  options.hooks.is_cancelled = [&] { return has_got_far.load(); };
  EXPECT_THROW(train(config, options), Cancelled);
  options.hooks = {};
  EXPECT_EQ(train(config, options).query(0, 0, std::vector{0.5}).value,
            train(config).query(0, 0, std::vector{0.5}).value);
}

TEST(Api, DoubtsASolutionThatIsASaddleButNotAnUnstableOne) {
  const auto verdict_on = [](const char* game, const char* domain) {
    return solve(load_config(game, {"evaluation.starts=4", domain})).verdict.status();
  };
  // The runner is pushed along before the chaser, and would gain by stepping aside.
  EXPECT_EQ(verdict_on("tag",
                       "game={equilibrium: open_loop, domain: {x: [-10, 10], y: [-10, 10], "
                       "vx: [-15, 15], vy: [-15, 15]}}"),
            Verdict::Status::doubtful);
  EXPECT_EQ(verdict_on("pendulums", "seed=0"), Verdict::Status::ok);
}

TEST(Api, TheSearchDoesNotLeapPastTheNearestMinimum) {
  // A whole Newton step sends an elbow round by a full turn, to the same place of the hand.
  const Solutions solutions = solve(load_config("arms", {"evaluation.starts=8"})).solutions;
  for (const int elbow : {1, 5})
    EXPECT_LT(solutions.states.select(2, elbow).abs().max().item<double>(), 3);
}

TEST(SuiteAccuracy, PlaysThatRunOffDoNotSpoilTheTrainingOfAnUnstableGame) {
  const Scores scores =
      evaluate(train(load_config("trailer")), {.settings = {"evaluation.starts=20"}});
  EXPECT_EQ(scores.verdict.status(), Verdict::Status::ok) << scores.metrics.dump();
}

TEST(Api, SolvesGivenStartsAndRefusesBadOnes) {
  const Config config = load_config("case1");
  const auto [solutions, verdict] =
      solve(config, {.starts = stack_points({{15.38099, 19.40763, 18.15050, 18.68993}})});
  EXPECT_EQ(verdict.status(), Verdict::Status::ok);
  EXPECT_NEAR(solutions.costs_to_go[0][0][0].item<double>(), 14.577, 0.03);
  EXPECT_TRUE(mentions(error_of([&] { solve(config, {.starts = stack_points({{1, 2}})}); }),
                       {"rows of 4"}));
  EXPECT_TRUE(
      mentions(error_of([&] { solve(config, {.solver = "bpv"}); }), {"bvp, ilq, levelset"}));
}

}  // namespace
}  // namespace emp
