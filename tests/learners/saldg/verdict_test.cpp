#include "eval/zero_sum/verdict.hpp"

#include "support/closed_forms.hpp"

namespace emp::zero_sum {
namespace {

using Status = Verdict::Status;

/// Of a run that is right on 200 starts, with `changes` to its metrics.
Verdict verdict_with(const char* changes) {
  Json metrics = Json::parse(R"({
      "method": "saldg", "starts": 200, "statuses": {"converged": 200}, "has_ground_truth": true,
      "compared": 200, "inexact": 0, "far_off": 0,
      "feedback": {"starts": 400, "unsolved": 0, "mean_value": 2,
                   "losses": {"self_play": {"mean": 0.01, "timed_out": 0}}}})");
  metrics.merge_patch(Json::parse(changes));
  return judge(metrics);
}

TEST(ZeroSumVerdict, WeighsEachFaultByItsShare) {
  using Case = std::tuple<const char*, Status, const char*>;
  for (const auto& [changes, status, finding] : std::vector<Case>{
           {R"({"statuses": {"converged": 190, "diverged": 10}, "compared": 190})",
            Status::doubtful, "from 10 of 200"},
           {R"({"statuses": {"converged": 90, "ends_early": 110}, "compared": 90})", Status::failed,
            "from 110 of 200"},
           {R"({"statuses": {"converged": 20, "infeasible": 180}, "compared": 20})",
            Status::doubtful, "refuses 180 of 200"},
           {R"({"statuses": {"converged": 0, "timed_out": 200}})", Status::failed, "does not end"},
           {R"({"compared": 0})", Status::doubtful, "200 of 200 results have no ground truth"},
           {R"({"inexact": 200, "far_off": 20})", Status::doubtful, "more than 2% off"},
           {R"({"inexact": 200, "far_off": 150})", Status::failed, "more than 25% off"},
           {R"({"method": "td3", "has_ground_truth": false})", Status::doubtful, "Nothing shows"},
           {R"({"feedback": {"losses": {"other": {"mean": 0.2}}}})", Status::doubtful,
            "gives away 0.2"},
           {R"({"feedback": {"losses": {"self_play": {"mean": 1.5}}}})", Status::doubtful,
            "gives away 1.5"},
           {R"({"feedback": {"losses": {"self_play": {"timed_out": 40}}}})", Status::doubtful,
            "40 of 400"}}) {
    const Verdict verdict = verdict_with(changes);
    ASSERT_EQ(verdict.reasons.size(), 1) << changes;
    EXPECT_EQ(verdict.status(), status) << changes;
    EXPECT_TRUE(mentions(verdict.reasons[0].finding, {finding}));
  }
  for (const char* changes :
       {"{}", R"({"has_ground_truth": false, "compared": 0})",
        R"({"statuses": {"converged": 199, "diverged": 1}, "compared": 199})"})
    EXPECT_EQ(verdict_with(changes).status(), Status::ok) << changes;
}

TEST(ZeroSumVerdict, CountsTheStartsThatAreOffTheGroundTruth) {
  const Experiment experiment = test_experiment("tug");
  const Game& game = *experiment.game;
  const Path truth = solve_bvp(game, {}, experiment.starts()[0]);
  std::vector<Json> scores;
  for (const double factor : {1.01, 0.9, 1.5}) {
    Path path = truth;
    path.payoff *= factor;
    scores.push_back(score_path(game, path, truth));
  }
  const Json summary = summarise(game.info(), scores);
  EXPECT_EQ(summary["inexact"], 2);
  EXPECT_EQ(summary["far_off"], 1);
}

}  // namespace
}  // namespace emp::zero_sum
