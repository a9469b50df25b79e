// The baselines, the solvers and saldg_train, from the command line.

#include "apps/apps.hpp"
#include "support/brief_runs.hpp"

namespace emp {
namespace {

TEST_F(Apps, EachBaselineIsStoredAndScoredLikeEmp) {
  for (const std::string method : {"epiml", "ehpinn", "eppo", "maddpg"}) {
    const Result trained =
        run(fmt::format("emp_train --config case1 --method {0} --out {0} --set training.steps=4 "
                        "--set evaluation.starts=2 {1}",
                        method, method == "ehpinn" ? "--set ehpinn.data_starts=3" : ""));
    ASSERT_TRUE(trained.has_verdict());
    EXPECT_TRUE(mentions(trained.out, {method, "Collisions", "Control u"}));
    ASSERT_TRUE(run("emp_eval " + method).has_verdict());
    EXPECT_EQ(read(method + "/eval/plays.csv"), read(method + "/plays.csv"));
  }
  EXPECT_TRUE(run("emp_eval epiml --opponent run:maddpg").has_verdict());
  EXPECT_EQ(run("emp_export ehpinn --force").status, 0);
  EXPECT_TRUE(mentions(run("emp_export eppo --force").err, {"emp or ehpinn"}));
  EXPECT_TRUE(mentions(run("emp_eval maddpg --certify 10").err, {"prediction of safety"}));
  EXPECT_TRUE(
      mentions(run("emp_train --config eppo/config.yaml --method emp").err, {"method 'eppo'"}));
  EXPECT_TRUE(mentions(run("emp_train --config case1 --method eppo --set rollouts.every=2").err,
                       {"methods.emp"}));
}

TEST_F(Apps, TheSolversNameAStatusForEveryStart) {
  write_file(folder / "cars.csv", "d_1,v_1,d_2,v_2\n18,18,16,24\n");
  ASSERT_EQ(run("emp_solve --config case1 --solver ilq --starts cars.csv --out ilq").status, 0);
  EXPECT_TRUE(mentions(read("ilq/solutions.csv"), {"\n0,converged,"}));

  write_file(folder / "toy.csv", "x_1,x_2\n-1.5,1.5\n1,-1\n-3,0\n");
  ASSERT_EQ(run("emp_solve --config toy --solver levelset --set levelset.points.x=33 --starts "
                "toy.csv --out toy")
                .status,
            0);
  EXPECT_TRUE(mentions(read("toy/solutions.csv"),
                       {"\n0,converged,0.", "\n1,infeasible,,,-2,", "\n2,outside_grid,,,"}));
  EXPECT_EQ(load_tensors(folder / "toy/grid.pt").at("values").size(2), 33);
  EXPECT_EQ(run("emp_solve --config case1 --solver levelset --set levelset.points.d=1e5").status,
            2);
  EXPECT_FALSE(fs::exists(folder / "runs"));
}

TEST_F(Apps, SaldgSolvesThePapersStartAndRefusesAnInfeasibleOne) {
  const Result solved = run("saldg_train --config lady_in_the_lake.yaml --out a");
  ASSERT_EQ(solved.status, 0) << solved.err;
  EXPECT_NEAR(metrics("a")["final_time"], 3.209658388136, 1e-8);
  EXPECT_NEAR(metrics("a")["payoff"], 0.614364793649, 1e-8);
  EXPECT_LT(metrics("a")["path_error"], 1e-6);
  EXPECT_LT(metrics("a")["diagnostics"]["angle_mse"], 1e-10);
  EXPECT_TRUE(read("a/trajectories.csv")
                  .starts_with("start,t,r,theta,u_1,u_x,u_y\n0,0,0.3,3.09159265,1,0.83333"));
  EXPECT_TRUE(mentions(read("a/report.html"), {"The lake, with the pursuer held at the top"}));
  ASSERT_EQ(run("emp_solve --config lady_in_the_lake --out b").status, 0);
  EXPECT_NEAR(metrics("b")["payoff"], 0.614364793649, 1e-8);

  const Result refused = run("saldg_train --config lady_in_the_lake --set game.start.theta=2.8");
  EXPECT_EQ(refused.status, 2);
  EXPECT_TRUE(mentions(refused.err, {"outside the feasible region", "going back"}));
  const Result failed =
      run("saldg_train --config lady_in_the_lake --set 'saldg={width: 1, attempts: 2}' --out c");
  EXPECT_EQ(failed.status, 1);
  EXPECT_EQ(metrics("c")["status"], "diverged");
  EXPECT_TRUE(metrics("c")["payoff"].is_null());
}

TEST_F(Apps, SaldgSolvesAFileOfStartsAndFitsAPolicy) {
  write_file(folder / "starts.csv", "theta,r\n-3,0.5\n1,0.3\n2.5,0.8\n");
  const Result result =
      run("saldg_train --config lady_in_the_lake --starts starts.csv --set saldg.feedback_steps=20 "
          "--set evaluation.starts=4 --out a");
  ASSERT_EQ(result.status, 0) << result.err;
  EXPECT_TRUE(mentions(result.out, {"Verdict: doubtful", "feedback policy", "refuses 1 of 3"}));
  EXPECT_TRUE(mentions(read("a/solutions.csv"),
                       {"\n0,converged,", "\n1,infeasible,", "going back", "\n2,converged,"}));
  EXPECT_TRUE(mentions(result.out, {"2 of 3", "player 2 against deviating", "heading_2"}));
  EXPECT_TRUE(mentions(run("saldg_train --resume a").out, {"nothing to do"}));
  EXPECT_EQ(run("saldg_train --config lady_in_the_lake --method td3 --set training.steps=5 --out b")
                .status,
            1);
  EXPECT_TRUE(metrics("b")["payoff_error"].is_number());
}

TEST_F(Apps, AReportComparesRunsAndKeepsTheirNamesAsText) {
  for (const auto& [name, speed] : {std::pair{"=1+1", 0.25}, {"<b>x", 0.26}, {"c", 0.26}})
    ASSERT_EQ(
        run(fmt::format("saldg_train --config lady_in_the_lake --set game.speed={} --out '{}'",
                        speed, name))
            .status,
        0);
  write_file(folder / "c/config.yaml", "game: {speed: '</script><i>'}\n");
  const Result result = run("emp_report '=1+1' '<b>x' c --by game.speed --out all");
  ASSERT_EQ(result.status, 0) << result.err;
  EXPECT_TRUE(mentions(read("all/comparison.csv"),
                       {"run,game.speed,seed,", "\n'=1+1,0.25,", "\n<b>x,0.26,"}));
  EXPECT_TRUE(
      mentions(read("all/report.html"), {"<th>&lt;/script&gt;&lt;i&gt;</th>", "payoff_error"}));
  EXPECT_FALSE(mentions(read("all/report.html"), {"</script><i>"}));
  EXPECT_TRUE(mentions(run("emp_report '=1+1' --by game.sped").err, {"game.speed"}));
}

}  // namespace
}  // namespace emp
