#include "apps/apps.hpp"
#include "emp/core/tensor_file.hpp"

namespace emp {
namespace {

TEST_F(Apps, ATrainingFromARunBeginsWithItsWeightsInANewFolder) {
  ASSERT_TRUE(run(fmt::format("{} --out a", brief_training)).has_verdict());
  const std::string before = read("a/model.pt");
  const std::string still = "--set training.steps=0 --set refinement.enabled=false";
  ASSERT_TRUE(run("emp_train --from a --set game.radius=2 " + still).has_verdict());
  EXPECT_EQ(read("a/model.pt"), before);
  EXPECT_EQ(metrics("runs/a-continued")["from"], "a");
  const NamedTensors continued = load_tensors(folder / "runs/a-continued/model.pt");
  for (const auto& [name, weights] : load_tensors(folder / "a/model.pt"))
    EXPECT_TRUE(!name.ends_with(".weight") || weights.equal(continued.at(name))) << name;

  EXPECT_TRUE(
      mentions(run("emp_train --from a --set network.width=32 --out b").err, {"network.width"}));
  EXPECT_TRUE(mentions(run("emp_train --from a --config case2 --out b").err, {"another game"}));
  EXPECT_FALSE(fs::exists(folder / "b"));
  fs::remove_all(folder / "a");
  EXPECT_TRUE(run("emp_eval runs/a-continued").has_verdict());
}

TEST_F(Apps, AFilterGuardsTheChosenSeatAndAnExportTakesOnlyItsOwnCertificate) {
  ASSERT_TRUE(run(fmt::format("{} --out a", brief_training)).has_verdict());
  const std::string small = " --set evaluation.starts=5 --set 'levelset.points={d: 9, v: 5}'";
  ASSERT_TRUE(run("emp_train --config case1 --method reach --set training.steps=20 --out r" + small)
                  .has_verdict());
  EXPECT_TRUE(mentions(read("r/plays.csv"), {"safety_value"}));
  ASSERT_TRUE(
      run("emp_eval a --filter r --seat 2 --opponent constant --certify 8 --out f").has_verdict());
  EXPECT_EQ(metrics("f")["certificate"]["player"], 2);
  EXPECT_EQ(metrics("f")["certificate"]["collisions_by_opponent"].size(), 4);
  EXPECT_TRUE(mentions(run("emp_eval a --filter a").err, {"method reach"}));
  EXPECT_TRUE(mentions(run("emp_eval a --filter r --set game.radius=1").err, {"game.radius"}));
  EXPECT_TRUE(mentions(run("emp_eval a --seat 3").err, {"no player 3"}));

  EXPECT_TRUE(mentions(run("emp_export a --force --certificate f").err, {"another controller"}));
  EXPECT_TRUE(mentions(run("emp_export a --force --out 1.hpp").out, {"without a certificate"}));
  ASSERT_TRUE(run("emp_eval a --certify 8").has_verdict());
  EXPECT_TRUE(
      mentions(run("emp_export a --force --out 2.hpp").out, {"with the run's certificate"}));
}

}  // namespace
}  // namespace emp
