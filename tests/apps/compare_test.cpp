#include <regex>

#include "apps/apps.hpp"

namespace emp {
namespace {

/// Compares folders that hold only what a comparison reads.
class Compare : public Apps {
 protected:
  struct Made {
    int seed = 0;
    int collisions = 0;
    int starts = 600;
    double radius = 2.25;
    double noise = 0;
    double first_start = 15;
    std::string verdict = "ok";
  };

  void make(const std::string& name, const Made& made) const {
    fs::create_directories(folder / name);
    write_file(folder / name / "config.yaml",
               fmt::format("seed: {}\ngame: {{radius: {}, controls: {{u: [0, 9]}}}}\n"
                           "evaluation: {{noise: {}}}\n",
                           made.seed, made.radius, made.noise));
    // The control differs with the seed, as a trained one does.
    write_file(
        folder / name / "trajectories.csv",
        fmt::format("start,t,d,u\n0,0,{0},{1}\n0,0.5,{1},{1}\n", made.first_start, made.seed));
    nlohmann::json all{{"game", "intersection"}, {"method", "emp"}, {"seed", made.seed}};
    all["controllers"]["network"] = {{"starts", made.starts}, {"collisions", made.collisions}};
    if (!made.verdict.empty())
      all["verdict"] = {{"status", made.verdict}, {"reasons", {"Because of " + name + "."}}};
    write_file(folder / name / "metrics.json", all.dump());
  }

  /// What it prints, with a bar between cells.
  std::string compare(const std::string& runs) const {
    fs::remove_all(folder / "all");
    const Result result = run("emp_report --out all " + runs);
    EXPECT_EQ(result.status, 0) << result.err;
    return std::regex_replace(result.out, std::regex("  +"), " | ");
  }
};

TEST_F(Compare, SeedsArePooledWithTheirTotal) {
  make("a", {.collisions = 1});
  make("b", {.seed = 1, .collisions = 3});
  EXPECT_TRUE(mentions(compare("a b"), {"Verdict: ok", "Seeds | 2\n", "2 ± 1.4 of 600"}));
}

TEST_F(Compare, WhateverElseDiffersIsKeptApartAndNamed) {
  make("a", {});
  make("noisy", {.seed = 1, .collisions = 5, .noise = 1});
  make("wide", {.seed = 2, .collisions = 7, .radius = 3});
  make("few", {.seed = 3, .collisions = 9, .starts = 300});
  make("own", {.seed = 4, .collisions = 2, .first_start = 16});
  EXPECT_TRUE(mentions(
      compare("a noisy wide few own"),
      {"evaluation.noise | 0 | 1 | 0 | 0 | 0\n", "game.radius | 2.25 | 2.25 | 3 | 2.25 | 2.25\n",
       "test_starts | 600 | 600 | 600 | 300 | 600 (set 2)\n",
       "0 of 600 | 5 of 600 | 7 of 600 | 9 of 300 | 2 of 600\n"}));
  EXPECT_TRUE(
      mentions(read("all/comparison.csv"), {"run,evaluation.noise,game.radius,test_starts,"}));
  // Asking for one key does not pool over another.
  EXPECT_TRUE(mentions(compare("a noisy wide --by game.radius"), {"Seeds | 1 | 1 | 1\n"}));
}

TEST_F(Compare, ARunAndItsRepeatAreNotTwoSeeds) {
  make("a", {});
  make("a/eval", {});
  EXPECT_TRUE(mentions(compare("a a/eval"), {"repeat | 1 | 2\n", "Seeds | 1 | 1\n"}));
}

TEST_F(Compare, VerdictsLeadAndAFolderWithoutOneIsStillCompared) {
  make("good", {});
  make("bad", {.seed = 1, .verdict = "failed"});
  make("old", {.seed = 2, .verdict = ""});
  const std::string text = compare("good bad old");
  EXPECT_TRUE(text.starts_with("Verdict: failed")) << text;
  EXPECT_TRUE(mentions(text, {"1 of 3 runs failed", "1 of 3 runs have no verdict", "Seeds | 3\n",
                              "bad | emp | 1 | failed\n", "old | emp | 2 | none\n"}));
  EXPECT_TRUE(mentions(read("all/report.html"), {"Because of bad.", "Collisions, network alone"}));
}

TEST_F(Compare, AnUnfinishedRunIsRefusedByName) {
  make("a", {});
  fs::remove(folder / "a/metrics.json");
  const Result result = run("emp_report a");
  EXPECT_EQ(result.status, 2);
  EXPECT_TRUE(mentions(result.err, {"a holds no finished run"}));
}

}  // namespace
}  // namespace emp
