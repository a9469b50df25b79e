// What the apps do with run folders that are old, changed, failed or cut short.

#include <ATen/TensorOperators.h>

#include "apps/apps.hpp"
#include "commands/output_folder.hpp"
#include "deploy/export.hpp"
#include "emp/core/tensor_file.hpp"
#include "emp/deploy/trained_model.hpp"
#include "games/fingerprint.hpp"

namespace emp {
namespace {

class RunFolders : public Apps {
 protected:
  void copy_fixture(const std::string& name, const std::string& target) const {
    fs::copy(fs::path(EMP_SOURCE_DIR) / "tests/fixtures" / name, folder / target);
  }

  /// Makes the file look as if the game's dynamics had been 0.1% faster when it was written.
  void age(const fs::path& file, const std::string& prefix) const {
    const Fingerprint now(read(file.parent_path() / "config.yaml"), file);
    NamedTensors tensors = load_tensors(folder / file);
    tensors[prefix + "dynamics"] = now.responses().at("dynamics") * 1.001;
    save_tensors(folder / file, tensors);
  }

  void expect_refusal(const std::string& command, const std::vector<std::string>& parts) const {
    const Result result = run(command);
    EXPECT_EQ(result.status, 2) << command;
    EXPECT_TRUE(mentions(result.err, parts)) << command;
  }
};

TEST_F(RunFolders, AChangedGameIsRefusedByName) {
  const std::vector<std::string> message{"'intersection' has changed", "dynamics"};
  copy_fixture("format1", "done");
  write_file(folder / "done/metrics.json", "{}");
  age("done/model.pt", "fingerprint.");
  for (const std::string command : {"emp_eval done", "emp_eval done --set game.radius=2",
                                    "emp_export done --force", "emp_train --resume done"})
    expect_refusal(command, message);
  EXPECT_TRUE(mentions(error_of([&] { const TrainedModel model(folder / "done"); }), message));

  copy_fixture("unfinished1", "begun");
  age("begun/checkpoint.pt", "fingerprint/");
  const std::string before = read("begun/checkpoint.pt");
  expect_refusal("emp_train --resume begun", {"has changed", "checkpoint.pt", "dynamics"});
  EXPECT_TRUE(read("begun/checkpoint.pt") == before);

  ASSERT_EQ(run("saldg_train --config guarding_a_line --out line").status, 0);
  EXPECT_TRUE(load_tensors(folder / "line/model.pt").contains("fingerprint.dynamics"));
  EXPECT_EQ(run("saldg_train --resume line").status, 0);
  age("line/model.pt", "fingerprint.");
  expect_refusal("saldg_train --resume line", {"'guarding_a_line' has changed"});
}

TEST_F(RunFolders, AFingerprintOfAnEarlierBuildStillFits) {
  copy_fixture("fingerprinted1", "old");
  ASSERT_TRUE(load_tensors(folder / "old/model.pt").contains("fingerprint.gaps"));
  EXPECT_EQ(run("emp_export old").status, 0);
  const Result result = run("emp_eval old --set game.radius=2");
  EXPECT_EQ(metrics("old/eval")["changed_since_training"], nlohmann::json({"game.radius"}))
      << result.err;
}

TEST_F(RunFolders, ResumingNeverReplacesAModel) {
  copy_fixture("format1", "old");
  const std::string before = read("old/model.pt");
  for (const std::string options :
       {"--resume old", "--config old/config.yaml --out old --resume auto"})
    expect_refusal("emp_train " + options, {"no checkpoint.pt", "replace"});
  EXPECT_TRUE(read("old/model.pt") == before);
}

TEST_F(RunFolders, AFailedRunStaysFailedAndIsExportedOnlyByForce) {
  copy_fixture("format1", "old");
  write_file(
      folder / "old/metrics.json",
      R"({"verdict": {"status": "failed", "reasons": ["It collides."], "advice": ["Train."]}})");
  const Result resumed = run("emp_train --config old/config.yaml --out old --resume auto");
  EXPECT_EQ(resumed.status, 1);
  EXPECT_TRUE(mentions(resumed.out, {"Verdict: failed", "It collides.", "nothing to do"}));
  expect_refusal("emp_export old", {"'failed'", "It collides.", "--force"});
  EXPECT_FALSE(fs::exists(folder / "old/controller.hpp"));
  EXPECT_EQ(run("emp_export old --force").status, 0);

  for (const std::string content : {R"({"verdict": {"status": "doubtful"}})", "{}"}) {
    write_file(folder / "old/metrics.json", content);
    fs::remove(folder / "old/controller.hpp");
    EXPECT_EQ(run("emp_export old").status, 0) << content;
    EXPECT_EQ(run("emp_train --resume old").status, 0) << content;
  }
}

TEST_F(RunFolders, ADivergedZeroSumRunStaysFailed) {
  const std::string command =
      "saldg_train --config lady_in_the_lake --set 'saldg={width: 1, attempts: 1}' --out a "
      "--resume auto";
  for (int attempt = 0; attempt < 2; ++attempt) {
    const Result result = run(command);
    EXPECT_EQ(result.status, 1);
    EXPECT_TRUE(result.out.starts_with("Verdict: failed\n  - No equilibrium was found from 1 of 1"))
        << result.out;
  }
  nlohmann::json released = metrics("a");
  released.erase("verdict");
  write_file(folder / "a/metrics.json", released.dump());
  EXPECT_EQ(run(command).status, 1);
}

TEST_F(RunFolders, OutputThatCannotBeWrittenIsAFailure) {
  for (const std::string options : {"--config case1 --print-config", "--help"}) {
    const Result result = shell("emp_check " + options + " >/dev/full");
    EXPECT_EQ(result.status, 1);
    EXPECT_TRUE(mentions(result.err, {"cannot write to standard output"}));
  }
}

TEST_F(RunFolders, WhatAKillLeavesGetsAdviceThatWorks) {
  copy_fixture("format1", "old");
  fs::create_directory(folder / "cut");
  write_file(folder / "cut/config.yaml", "");
  const Result taken = run("emp_eval old --out cut");
  EXPECT_TRUE(mentions(taken.err, {"already exists"}));
  EXPECT_FALSE(mentions(taken.err, {"--resume"}));
  expect_refusal("emp_train --resume cut", {"no run to resume", "--out cut --resume auto"});
  EXPECT_EQ(run("saldg_train --config guarding_a_line --out cut --resume auto").status, 0);

  copy_fixture("unfinished1", "begun");
  expect_refusal("emp_eval begun", {"no model.pt", "emp_train --resume begun"});
  expect_refusal("emp_train --config case1 --out begun", {"emp_train --resume begun"});

  fs::create_directory(folder / "drafted");
  write_file(folder / "drafted/config.yaml.0123abcd.part", "se");
  claim_output_folder(folder / "drafted", {}, "seed: 0\n");
  EXPECT_EQ(read("drafted/config.yaml"), "seed: 0\n");
}

TEST_F(RunFolders, AnExportIsRefusedANameThatWouldNotCompile) {
  copy_fixture("format1", "old");
  const StoredRun stored = StoredRun::load(folder / "old");
  for (const std::string name :
       {"class", "and", "co_await", "main", "time", "sin", "size_t", "NAN", "M_PI", "errno"})
    EXPECT_TRUE(
        mentions(error_of([&] { export_header(stored, name); }), {"'" + name + "'", "--name"}));
  for (const std::string name : {"classic", "EGO", "policy", "car_2"})
    EXPECT_TRUE(mentions(export_header(stored, name), {"namespace " + name + " {"}));
}

}  // namespace
}  // namespace emp
