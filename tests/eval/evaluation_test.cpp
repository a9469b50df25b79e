#include "eval/evaluation.hpp"

#include <cmath>

#include <ATen/TensorOperators.h>

#include "core/files.hpp"
#include "support/default_truth.hpp"
#include "support/support.hpp"

namespace emp {
namespace {

/// The default linear-quadratic game's open-loop equilibrium, as a feedback law with planted
/// errors. With D = 1 + 2 (T - t), each control is -x / D and each value is (1 + T - t) x² / D².
class KnownPolicy final : public Policy {
 public:
  KnownPolicy(double value_error, double control_error)
      : value_error_(value_error), control_error_(control_error) {}

  Tensor controls(const States& at) const override {
    return (control_error_ - at.values / (3 - 2 * at.times).unsqueeze(1)).repeat({1, two_players});
  }
  Prediction predict(const States& at) const override {
    const Tensor value = (2 - at.times) * (at.values.flatten() / (3 - 2 * at.times)).square();
    return {(value + value_error_).expand({two_players, -1}),
            (value * 0 - 1).expand({two_players, -1})};
  }

 private:
  double value_error_;
  double control_error_;
};

TEST(Evaluation, MeasuresPlantedErrorsAndSetsAsideCollidingStarts) {
  // A third of these starts lie beyond the wall.
  const auto game = test_game("linear_quadratic", {"game.starts.x=[1, 4]"});
  const EvaluationSettings settings{.starts = 40};
  const TestSet tests = make_test_set(*game, settings, default_truth(*game));
  const auto beyond = (tests.starts >= 3).sum().item<int>();
  ASSERT_GT(beyond, 5);

  const Evaluation exact = evaluate({*game, KnownPolicy(0, 0), settings}, tests);
  const Json& score = exact.metrics["controllers"]["network"];
  EXPECT_EQ(exact.played.size(), 40);
  EXPECT_EQ(exact.metrics["ground_truth"]["colliding"], beyond);
  EXPECT_EQ(score["collisions"], 0);
  EXPECT_EQ(score["with_none_set_aside"], Json({{"starts", 40 + beyond}, {"collisions", beyond}}));
  EXPECT_NEAR(score["cost_ratio"], 1, 1e-6);
  EXPECT_NEAR(exact.metrics["value_mae"], 0, 1e-6);

  const Json wrong = evaluate({*game, KnownPolicy(0.25, 2), settings}, tests).metrics;
  EXPECT_NEAR(wrong["value_mae"], 0.25, 1e-6);
  EXPECT_NEAR(wrong["control_mae"]["u"], 2, 1e-6);
  EXPECT_NEAR(wrong["control_nmae"]["u"], 2.0 / 40, 1e-6);
  EXPECT_GT(wrong["controllers"]["network"]["collisions"], 0);
  EXPECT_EQ(wrong["safety"]["false_safe"], wrong["controllers"]["network"]["violations"]["wall"]);
}

TEST(Evaluation, ACheaperPlayMendsTheGroundTruthAndADearerOneDoesNot) {
  const auto game = test_game("linear_quadratic");
  const EvaluationSettings settings{.starts = 10};
  const TruthSolver solver = default_truth(*game);
  TestSet tests = make_test_set(*game, settings, solver);
  const Tensor values = tests.truth.value_or(GroundTruth()).costs_to_go;
  const Tensor exact = values.clone();
  improve_ground_truth(tests, {*game, KnownPolicy(0, 1), settings}, *solver.solver);
  EXPECT_EQ(tests.improved, 0);

  values.slice(0, 0, 3).add_(1);  // As if the solver had missed the best equilibrium there.
  improve_ground_truth(tests, {*game, KnownPolicy(0, 0.1), settings}, *solver.solver);
  EXPECT_EQ(tests.improved, 3);
  EXPECT_TRUE(is_close(values, exact, 1e-4));
}

TEST(Evaluation, DearerPlayHasACostRatioAboveOneWhereCostsAreNegative) {
  // Standing still costs 0, and the equilibrium earns 1 for each player.
  const auto game = test_game(
      "linear_quadratic", {"game={terminal_costs: [0, 0], prices: [2, 2], starts: {x: [0, 0]}}"});
  const EvaluationSettings settings{.starts = 2};
  const Json metrics = evaluate({*game, KnownPolicy(0, 0), settings},
                                make_test_set(*game, settings, default_truth(*game)))
                           .metrics;
  EXPECT_NEAR(metrics["controllers"]["network"]["cost_ratio"], 2, 1e-6);
  EXPECT_TRUE(metrics["best_response"]["gain"] > 0.5);
}

TEST(Evaluation, TheTuningStartsAreNotTheTestStarts) {
  const auto game = test_game("linear_quadratic");
  const Tensor tests = make_test_set(*game, {.starts = 50}, default_truth(*game)).starts;
  const Tensor tuning =
      make_test_set(*game, {.starts = 50, .tuning = true}, default_truth(*game)).starts;
  EXPECT_FALSE((tests == tuning.t()).any().item<bool>());
}

TEST(Evaluation, GivesUpWhenNoStartIsSafe) {
  const auto game = test_game("linear_quadratic", {"game.starts.x=[4, 5]"});
  const EvaluationSettings settings{.starts = 3};
  const Json metrics = evaluate({*game, KnownPolicy(0, 0), settings},
                                make_test_set(*game, settings, default_truth(*game)))
                           .metrics;
  EXPECT_EQ(metrics["ground_truth"]["starts"], 12);
  EXPECT_TRUE(metrics["value_mae"].is_null());
}

TEST(GroundTruthCache, SolvesAgainForAnotherGameOrRequestOrADamagedEntry) {
  int solves = 0;
  const auto ask = [&](const Overrides& overrides, const std::string& request) {
    const auto game = test_game("linear_quadratic", overrides);
    return cached_ground_truth(*game, request,
                               [&] {
                                 return ++solves,
                                        solve_starts(game->info(), BvpSolver(*game, {}),
                                                     EvaluationSettings().stream(game->info(), 2));
                               })
        .states;
  };
  const Tensor first = ask({}, "a");
  EXPECT_TRUE(ask({}, "a").equal(first));
  EXPECT_EQ(solves, 1);
  ask({}, "b");
  ask({"game.terminal_costs=[1, 1.0001]"}, "a");
  EXPECT_EQ(solves, 3);
  for (const auto& entry : std::filesystem::directory_iterator(cache_folder() / "ground_truth")) {
    std::filesystem::resize_file(entry, entry.file_size() / 2);
  }
  EXPECT_TRUE(ask({}, "a").equal(first));
  EXPECT_EQ(solves, 4);
}

}  // namespace
}  // namespace emp
