#include <set>

#include "apps/apps.hpp"
#include "commands/output_folder.hpp"
#include "emp/core/tensor_file.hpp"
#include "io/starts_file.hpp"

namespace emp {
namespace {

constexpr const char* training =
    "emp_train --config case1.yaml --set 'training={pretraining_steps: 60, steps: 60, "
    "validation_starts: 16}' "
    "--set 'refinement={cycles: 2, steps: 30, correction_steps: 40}' --set checkpoint_seconds=0.01 "
    "--set 'evaluation={starts: 5, ground_truth: false}' --threads 1";

/// Starts the training, waits for a checkpoint newer than `mark`, and a while later sends a signal.
std::string interrupt(const std::string& signal, double delay) {
  return fmt::format(
      "touch mark; env --default-signal {} --out b --resume auto & "
      "until [ b/checkpoint.pt -nt mark ] || [ -e b/metrics.json ] || ! kill -0 $!; do sleep "
      "0.005; done; "
      "sleep {:.3f}; kill -{} $!; wait $!",
      training, delay, signal);
}

TEST_F(Apps, ARunThatIsKilledAtRandomMomentsEndsAsAnUninterruptedOne) {
  ASSERT_TRUE(shell(std::string(training) + " --out a").has_verdict());
  std::set<std::string> stages;
  const RandomStream random(Purpose::checks);
  for (int kill = 0; kill < 300 && !fs::exists(folder / "b/metrics.json"); ++kill) {
    const double longest = fs::exists(folder / "b/model.pt") ? 2 : 0.1;
    shell(interrupt("KILL", random.uniform(kill, 0, longest)));
    if (!fs::exists(folder / "b/checkpoint.pt")) continue;
    for (const auto& [name, tensor] : load_tensors(folder / "b/checkpoint.pt")) {
      if (name.ends_with("/history")) stages.insert(name);
    }
  }
  EXPECT_GE(stages.size(), 3);
  EXPECT_TRUE(
      mentions(shell(std::string(training) + " --out b --resume auto").out, {"nothing to do"}));
  EXPECT_TRUE(read("b/model.pt") == read("a/model.pt"));
  EXPECT_EQ(read("b/trajectories.csv"), read("a/trajectories.csv"));
  EXPECT_EQ(std::distance(fs::directory_iterator(folder / "b"), {}),
            std::distance(fs::directory_iterator(folder / "a"), {}));
}

TEST_F(Apps, ASignalLeavesARunThatResumesByName) {
  for (const auto& [signal, status] : {std::pair{"TERM", 143}, {"INT", 130}}) {
    const Result stopped = shell(interrupt(signal, 0));
    EXPECT_EQ(stopped.status, status);
    EXPECT_TRUE(mentions(stopped.err, {"--resume b"}));
  }
  EXPECT_TRUE(mentions(run("emp_train --resume b --seed 1").err, {"other settings", "seed"}));
  EXPECT_TRUE(run("emp_train --resume b").has_verdict());
  EXPECT_FALSE(fs::exists(folder / "b/checkpoint.pt"));
}

TEST_F(Apps, OneProcessAtATimeTrainsARun) {
  const TrainingFolder held(folder / "b", {}, "auto", "seed: 0\n");
  EXPECT_TRUE(
      mentions(shell(std::string(training) + " --out b --resume auto").err, {"another process"}));
  EXPECT_TRUE(
      mentions(shell(std::string(training) + " --out b/config.yaml/c").err, {"cannot write"}));
}

TEST_F(Apps, FifteenRunsAtOnceShareNoFolderAndOneWholeCacheEntry) {
  const std::string command =
      "EMP_CACHE_DIR=cache emp_train --config case1 --threads 1 --quiet --set evaluation.starts=2 "
      "--set 'training={steps: 1, validation_starts: 1}' --set refinement.enabled=false";
  EXPECT_EQ(shell(fmt::format("for i in $(seq 15); do {} & done; wait", command)).err, "");
  std::set<double> errors;
  for (const fs::path& run : fs::directory_iterator(folder / "runs"))
    errors.insert(metrics(run)["value_mae"].get<double>());
  EXPECT_EQ(std::distance(fs::directory_iterator(folder / "runs"), {}), 15);
  ASSERT_EQ(std::distance(fs::directory_iterator(folder / "cache/ground_truth"), {}), 1);

  // One flipped bit in the entry's numbers has it computed again.
  const fs::path entry = *fs::directory_iterator(folder / "cache/ground_truth");
  std::string bytes = read(entry);
  bytes[bytes.size() / 3] ^= 0x40;
  write_file(entry, bytes);
  ASSERT_TRUE(shell(command + " --out again").has_verdict());
  EXPECT_NO_THROW(load_tensors(entry));
  EXPECT_EQ(errors, std::set{metrics("again")["value_mae"].get<double>()});
}

TEST_F(Apps, ACheckpointOfFormat1StillResumes) {
  fs::copy(EMP_SOURCE_DIR "/tests/fixtures/unfinished1", folder / "old");
  const Result result = run("emp_train --resume old");
  EXPECT_TRUE(result.has_verdict());
  EXPECT_TRUE(mentions(result.err, {"resuming old"}));
  EXPECT_TRUE(mentions(read("old/log.csv"), {"\npinn,1000,"}));
}

TEST_F(Apps, ARunOfFormat1StillPlaysAsItDid) {
  fs::copy(EMP_SOURCE_DIR "/tests/fixtures/format1", folder / "old");
  const Result result = run("emp_eval old");
  ASSERT_TRUE(result.has_verdict());
  EXPECT_FALSE(metrics("old/eval").contains("changed_since_training"));
  const std::vector<std::string> columns{"t", "d_1", "v_1", "d_2", "v_2", "u_1", "u_2"};
  EXPECT_TRUE(is_close(read_columns(folder / "old/eval/trajectories.csv", columns),
                       read_columns(folder / "old/trajectories.csv", columns), 1e-5));
}

}  // namespace
}  // namespace emp
