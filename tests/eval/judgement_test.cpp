#include "eval/judgement.hpp"

#include <ATen/TensorOperators.h>
#include <ATen/ops/arange.h>

#include "emp/sim/opponents.hpp"
#include "eval/avoidance.hpp"
#include "eval/evaluation.hpp"
#include "support/default_truth.hpp"
#include "support/support.hpp"

namespace emp {
namespace {

/// The metrics of a good run, with changes.
Verdict judge_with(const char* changes) {
  Json metrics = Json::parse(R"({
    "controllers": {
      "network": {"starts": 600, "collisions": 3, "avoidable_collisions": 3, "cost_ratio": 1.02, "compared": 597,
                  "cheaper_than_ground_truth": 2, "states": 1000, "states_outside_domain": 10},
      "lookahead": {"starts": 600, "collisions": 0, "avoidable_collisions": 0, "cost_ratio": 1}},
    "best_response": {"starts": 24, "gain": 0.01},
    "validation": {"best_cost": 10, "best_step": 4000, "final_cost": 11},
    "ground_truth": {"starts": 690, "colliding": 89, "unsolved": 1}})");
  metrics.merge_patch(Json::parse(changes));
  return judge_run(metrics);
}

TEST(Judgement, NamesEachFaultOfTheNetworkAlone) {
  EXPECT_TRUE(judge_with("{}").reasons.empty());
  for (const auto& [changes, status, words] :
       {std::tuple{R"({"controllers": {"network": {"avoidable_collisions": 12}}})", "doubtful",
                   "12 of 600"},
        {R"({"controllers": {"network": {"avoidable_collisions": 200}}})", "failed", "200 of 600"},
        {R"({"controllers": {"network": {"cost_ratio": 1.1}}})", "doubtful", "1.1 times"},
        {R"({"controllers": {"network": {"cost_ratio": 14.5}}})", "failed", "14.5 times"},
        {R"({"controllers": {"network": {"cost_ratio": 0.98}}})", "doubtful", "more cheaply"},
        {R"({"controllers": {"network": {"cheaper_than_ground_truth": 90}}})", "doubtful",
         "90 of 597"},
        {R"({"controllers": {"network": {"states_outside_domain": 300}}})", "doubtful",
         "game.domain"},
        {R"({"best_response": {"gain": 0.56}, "ground_truth": null})", "failed", "56%"},
        {R"({"validation": {"final_cost": 40}})", "doubtful", "step 4000"},
        {R"({"validation": {"final_cost": 40, "final_collisions": 6}})", "doubtful", "step 4000"},
        {R"({"ground_truth": {"unsolved": 45}})", "doubtful", "45 of 690"},
        {R"({"ground_truth": {"colliding": 400}})", "doubtful", "400 of 690"}}) {
    const Verdict verdict = judge_with(changes);
    ASSERT_EQ(verdict.reasons.size(), 1) << changes;
    EXPECT_EQ(name_of(verdict.status()), status) << changes;
    EXPECT_TRUE(mentions(verdict.reasons[0].finding, {words}));
    EXPECT_FALSE(verdict.reasons[0].advice.empty());
  }
}

TEST(Judgement, AStrayCollisionInValidationIsNoRelapse) {
  EXPECT_TRUE(
      judge_with(R"({"validation": {"final_cost": 40, "final_collisions": 1}})").reasons.empty());
}

TEST(Judgement, AnUndoneCycleIsNotHowTrainingEnded) {
  const Json summary =
      summarise_validation({{"pinn", 1, 0, {{"validation_cost", 5}}},
                            {"pinn", 2, 0, {{"validation_collisions", 2}, {"validation_cost", 7}}},
                            {"cycle_undone", 3, 0, {{"validation_cost", 90}}}});
  EXPECT_EQ(summary, Json({{"final_cost", 7},
                           {"final_collisions", 2},
                           {"best_cost", 5},
                           {"best_collisions", 0},
                           {"best_step", 1}}));
}

class Coasting final : public Policy {
 public:
  Tensor controls(const States& at) const override { return at.values.new_zeros({at.size(), 2}); }
  Prediction predict(const States& /*at*/) const override { return {}; }
};

TEST(Avoidance, AgreesWithTheExactAnswerAgainstACarThatHoldsItsSpeed) {
  const auto game = test_game("case1");
  const EvaluationSettings settings;
  const Tensor starts = sample_box(game->info().starts, RandomStream(Purpose::checks), 200);
  const PlayConditions conditions{
      [](const Evaluator& evaluator, const ControllerKind& /*kind*/, const Tensor& /*numbers*/) {
        return std::make_unique<FeedbackLaw>(constant_opponent(evaluator.game));
      }};
  // The first car must be out before the other is in, or the reverse.
  const auto reach = [&](double acceleration, double edge) {
    const Tensor time = (edge - starts.select(1, 2)) / starts.select(1, 3);
    return starts.select(1, 0) + starts.select(1, 1) * time + acceleration / 2 * time.square();
  };
  const Tensor exact = (reach(10, 34.25) > 38.75) | (reach(-5, 38.75) < 34.25);
  ASSERT_NEAR(exact.sum().item<double>(), 120, 40);
  EXPECT_TRUE(is_avoidable({*game, Coasting(), settings}, starts, conditions, at::arange(200))
                  .equal(exact));
}

TEST(Judgement, FailsAPolicyThatHasLearnedNothingWithOrWithoutAGroundTruth) {
  const auto game = test_game("case1");
  for (const bool has_truth : {true, false}) {
    const EvaluationSettings settings{.starts = 20, .ground_truth = has_truth};
    const Json metrics = evaluate({*game, Coasting(), settings},
                                  make_test_set(*game, settings, default_truth(*game)))
                             .metrics;
    EXPECT_EQ(metrics["controllers"]["lookahead"]["avoidable_collisions"], 0);
    EXPECT_EQ(judge_run(metrics).status(), Verdict::Status::failed);
  }
}

}  // namespace
}  // namespace emp
