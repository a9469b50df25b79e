#include "apps/apps.hpp"

#include <algorithm>

#include "io/starts_file.hpp"

namespace emp {
namespace {

TEST_F(Apps, TrainingWritesARunThatEvaluatesAndRepeatsToTheSameResults) {
  const Result trained = run(std::string(brief_training) + " --out a");
  ASSERT_TRUE(trained.has_verdict());
  EXPECT_EQ(metrics("a")["verdict"]["status"], "failed");
  EXPECT_TRUE(mentions(trained.out, {"Verdict: failed", "network alone", "Collisions", "of 5",
                                     "Cost ratio", "Control u"}));
  EXPECT_TRUE(mentions(read("a/log.csv"),
                       {"residual_weighted", "validation_collisions", "accepted_cycles"}));
  EXPECT_TRUE(read("a/trajectories.csv").starts_with("start,t,d_1,v_1,d_2,v_2,u_1,u_2\n0,0,"));
  EXPECT_EQ(std::ranges::count(read("a/trajectories.csv"), '\n'), 1 + 5 * 151);

  ASSERT_TRUE(run("emp_eval a").has_verdict());
  ASSERT_TRUE(run("emp_train --config a/config.yaml --out b").has_verdict());
  for (const fs::path other : {"a/eval", "b"}) {
    EXPECT_EQ(read(other / "trajectories.csv"), read("a/trajectories.csv"));
    EXPECT_EQ(metrics(other)["value_mae"], metrics("a")["value_mae"]);
  }
  EXPECT_EQ(run("emp_train --config a/config.yaml --profile paper").status, 2);
  EXPECT_TRUE(mentions(run("emp_eval a --set game.radius=2").out, {"another game", "game.radius"}));
}

TEST_F(Apps, ARunIsNeverOverwritten) {
  ASSERT_TRUE(run(brief_training).has_verdict());
  const fs::path first = "runs/case1-emp-fast-seed0";
  const std::string config = read(first / "config.yaml");
  const Result refused = run(fmt::format("{} --seed 1 --out {}", brief_training, first.string()));
  EXPECT_EQ(refused.status, 2);
  EXPECT_TRUE(mentions(refused.err, {"already exists"}));
  EXPECT_EQ(read(first / "config.yaml"), config);
  EXPECT_TRUE(mentions(run(brief_training).out, {first.string() + "-2"}));
}

TEST_F(Apps, EveryStartOfAFileIsSolvedAndPlayed) {
  // The second start is already a collision.
  write_file(folder / "starts.csv", "v_2,d_2,v_1,d_1\n24,16,18,18\n20,36,20,36\n");
  ASSERT_EQ(run("emp_solve --config case1 --solver bvp --starts starts.csv --out solved").status,
            0);
  EXPECT_TRUE(
      mentions(read("solved/solutions.csv"),
               {"start,status,value_1,value_2,min_gap,seconds\n0,converged,", "\n1,converged,"}));

  ASSERT_TRUE(run(std::string(brief_training) + " --set evaluation.ground_truth=false --out a")
                  .has_verdict());
  EXPECT_TRUE(metrics("a")["value_mae"].is_null());
  ASSERT_TRUE(
      run("emp_eval a --starts starts.csv --set evaluation.ground_truth=true").has_verdict());
  EXPECT_EQ(metrics("a/eval")["controllers"]["network"]["starts"], 2);
  EXPECT_TRUE(
      mentions(read("a/eval/trajectories.csv"), {"\n0,0,18,18,16,24,", "\n1,0,36,20,36,20,"}));
}

TEST_F(Apps, OpponentsChecksAndExportWorkFromARunFolder) {
  ASSERT_TRUE(run(std::string(brief_training) + " --out a").has_verdict());
  const auto played = [&](const std::string& out, const std::string& arguments) {
    const Result result = run(fmt::format("emp_eval a --out {} {}", out, arguments));
    EXPECT_TRUE(result.has_verdict());
    return metrics(out)["controllers"]["lookahead"]["mean_cost"].get<double>();
  };
  const double in_self_play = metrics("a")["controllers"]["lookahead"]["mean_cost"];
  EXPECT_EQ(played("rival", "--opponent run:a"), in_self_play);
  EXPECT_NEAR(played("replay", "--opponent replay:a/trajectories.csv"), in_self_play,
              1e-4 * in_self_play);
  EXPECT_GT(played("adversary", "--opponent adversarial --controller network"), in_self_play);
  EXPECT_NE(played("noisy", "--opponent constant --noise 0.5"), in_self_play);
  EXPECT_EQ(metrics("noisy")["self_play"]["lookahead"]["mean_cost"], in_self_play);

  played("checked", "--certify 20 --nash 3");
  EXPECT_TRUE(
      mentions(read("out.txt"), {"self-play only", "95% confidence", "network, against feedback"}));
  EXPECT_LT(metrics("checked")["nash"]["against_recorded_controls"]["ground_truth"]["max"], 1e-3);

  write_file(folder / "wild.csv", "start,t,u_2\n0,0,1\n0,1,99\n");
  EXPECT_TRUE(mentions(run("emp_eval a --opponent replay:wild.csv").err, {"u_2 = 99", "bounds"}));
  EXPECT_EQ(run("emp_eval a --opponent friendly").status, 2);
  EXPECT_TRUE(mentions(run("emp_export a").err, {"failed", "--force"}));
  EXPECT_EQ(run("emp_export a --force").status, 0);
  EXPECT_TRUE(mentions(read("a/controller.hpp"), {"namespace controller"}));
  EXPECT_EQ(run("emp_export a --force").status, 2);
}

TEST_F(Apps, AStartHasOneNumberInEveryFile) {
  // With starts this late, many are set aside.
  const std::string late = " --set 'game.starts.d=[22, 27]'";
  ASSERT_TRUE(run(std::string(brief_training) + late + " --out a").has_verdict());
  ASSERT_TRUE(run("emp_solve --config a/config.yaml --set evaluation.starts=20 --out solved")
                  .has_verdict());
  const Tensor numbers = read_columns(folder / "a/plays.csv", {"start"}).flatten().to(at::kLong);
  ASSERT_GT(numbers[-1].item<int>(), 4);
  const auto first_rows = [&](const char* file) {
    const Tensor rows = read_columns(folder / file, {"t", "start", "d_1", "v_2"});
    return rows.index_select(0, rows.select(1, 0).eq(0).nonzero().flatten());
  };
  EXPECT_TRUE(first_rows("a/trajectories.csv")
                  .equal(first_rows("solved/trajectories.csv").index_select(0, numbers)));
  ASSERT_TRUE(run("emp_eval a --opponent replay:solved/trajectories.csv").has_verdict());
  EXPECT_EQ(metrics("a/eval")["controllers"]["network"]["starts"], 5);
  EXPECT_TRUE(mentions(run("emp_eval a --tuning --opponent replay:solved/trajectories.csv").err,
                       {"solved/trajectories.csv", "start"}));
}

TEST_F(Apps, BadInputExitsWithTwoBeforeAnyWork) {
  for (const auto& [command, cause] :
       {std::pair{"emp_train --config case1.yaml --set training.step=1", "training.steps"},
        {"emp_train --config csae1.yaml", "case1.yaml"},
        {"emp_train --config case1.yaml --seed -1", "seed"},
        {"emp_train --config case1.yaml --profile slow", "fast, paper"},
        {"emp_train", "--config"},
        {"emp_solve --config case1.yaml --starts none.csv", "none.csv"},
        {"emp_eval .", "config.yaml"}}) {
    const Result result = run(command);
    EXPECT_EQ(result.status, 2) << command;
    EXPECT_TRUE(mentions(result.err, {cause}));
  }
  EXPECT_FALSE(fs::exists(folder / "runs"));
}

TEST_F(Apps, ADivergingRunExitsWithOneAndSavesNoModel) {
  const Result result =
      run(std::string(brief_training) + " --set training.learning_rate=1e38 --out a");
  EXPECT_EQ(result.status, 1);
  EXPECT_TRUE(mentions(result.err, {"the loss '", "not finite at step"}));
  EXPECT_FALSE(fs::exists(folder / "a/model.pt"));
}

TEST_F(Apps, TheManualListsEverySettingAsTheCodeHasIt) {
  const std::string page = run("emp_check --list-settings").out;
  EXPECT_EQ(page, read_file(EMP_SOURCE_DIR "/docs/settings.md", 1))
      << "Run: scripts/run emp_check --list-settings >docs/settings.md";
  const Config resolved =
      Config::parse(run("emp_check --config case3 --print-config").out, "case3");
  for (const auto& [key, entry] : resolved.entries()) {
    if (key.starts_with("game.") || key == "method" || key == "profile") continue;
    EXPECT_TRUE(mentions(page, {"`" + key + "`"}));
  }
}

TEST_F(Apps, AZeroSumRunIsScoredAgainFromItsFolder) {
  for (const std::string method :
       {"saldg --set saldg.feedback_steps=50", "td3 --set reinforcement.random_moves=64"}) {
    const std::string name = method.substr(0, method.find(' '));
    run(
        fmt::format("saldg_train --config guarding_a_line --sample 3 --set training.steps=20 --set "
                    "evaluation.starts=5 --out {} --method {}",
                    name, method));
    EXPECT_TRUE(run("emp_eval " + name).has_verdict());
    for (const char* key : {"payoff", "feedback"})
      EXPECT_EQ(metrics(name + "/eval").at(key), metrics(name).at(key)) << name;
  }
}

}  // namespace
}  // namespace emp
