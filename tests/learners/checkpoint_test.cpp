#include <csignal>

#include <sys/resource.h>

#include "core/files.hpp"
#include "support/brief_runs.hpp"

namespace emp {
namespace {

namespace fs = std::filesystem;

/// Trains while it is cancelled, so it does one piece of work. Empty if it was interrupted.
NamedTensors attempt(const Config& config, const fs::path& file, TrainingLog& log) {
  Checkpoint checkpoint(file, resolved(config), 1e9);
  const Hooks hooks{.is_cancelled = [] { return true; }};
  const ScopedHooks cancelled(hooks);
  try {
    NamedTensors weights = train(config, checkpoint);
    log = checkpoint.log;
    EXPECT_THROW(checkpoint.save_if_due(), Cancelled);
    return weights;
  } catch (const Cancelled&) {
    return {};
  }
}

class Resume : public testing::TestWithParam<const char*> {};

TEST_P(Resume, AfterEveryStepEndsBitForBitAsAnUninterruptedRun) {
  const Config config = brief_config(GetParam());
  Checkpoint whole;
  const NamedTensors expected = train(config, whole);

  NamedTensors weights;
  TrainingLog log;
  int attempts = 0;
  for (; weights.empty() && attempts < 100; ++attempts)
    weights = attempt(config, scratch_folder() / GetParam(), log);
  EXPECT_GT(attempts, 9);
  ASSERT_EQ(weights.size(), expected.size());
  for (const auto& [name, tensor] : expected) EXPECT_TRUE(weights.at(name).equal(tensor)) << name;
  ASSERT_EQ(log.size(), whole.log.size());
  for (std::size_t row = 0; row < log.size(); ++row) {
    EXPECT_EQ(log[row].step, whole.log[row].step);
    EXPECT_EQ(log[row].figures, whole.log[row].figures);
  }
}

INSTANTIATE_TEST_SUITE_P(Methods, Resume, all_methods(), game_name);

class CheckpointFile : public testing::Test {
 protected:
  void SetUp() override {
    fs::create_directory(file.parent_path());
    Checkpoint checkpoint(file, "seed: 0", 1e9);
    checkpoint.keep("work", {{"numbers", random_tensor(1000)}});
    checkpoint.save();
  }
  std::string refusal(const std::string& config = "seed: 0") const {
    return error_of([&] { const Checkpoint checkpoint(file, config, 1e9); });
  }

  fs::path file = scratch_folder() / testing::UnitTest::GetInstance()->current_test_info()->name() /
                  "checkpoint.pt";
};

TEST_F(CheckpointFile, IsRefusedByNameIfForeignNewerOrDamaged) {
  EXPECT_TRUE(mentions(refusal("seed: 1"), {"checkpoint.pt", "other settings: seed"}));
  std::string bytes = read_file(file, 1);
  NamedTensors tensors = load_tensors(file);

  bytes[bytes.size() / 2] ^= 1;
  write_file(file, bytes);
  EXPECT_TRUE(mentions(refusal(), {"checkpoint.pt", "damaged"}));
  fs::resize_file(file, bytes.size() / 2);
  EXPECT_TRUE(mentions(refusal(), {"checkpoint.pt", "damaged"}));
  tensors["format_version"].add_(1);
  save_tensors(file, tensors);
  EXPECT_TRUE(mentions(refusal(), {"checkpoint.pt", "format version 2"}));
  fs::copy(EMP_SOURCE_DIR "/tests/fixtures/format1/model.pt", file,
           fs::copy_options::overwrite_existing);
  EXPECT_TRUE(mentions(refusal(), {"checkpoint.pt", "is not a checkpoint"}));
}

TEST_F(CheckpointFile, StaysWholeWhenTheDiskIsFull) {
  const std::string before = read_file(file, 1);
  Checkpoint checkpoint(file, "seed: 0", 1e9);
  checkpoint.keep("more", {{"numbers", random_tensor(10'000)}});

  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit full{20'000, usual.rlim_max};
  std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &full);
  const std::string error = error_of<std::system_error>([&] { checkpoint.save(); });
  setrlimit(RLIMIT_FSIZE, &usual);

  EXPECT_TRUE(mentions(error, {"cannot write", "checkpoint.pt"}));
  EXPECT_EQ(read_file(file, 1), before);
  EXPECT_EQ(std::distance(fs::directory_iterator(file.parent_path()), {}), 1);
}

}  // namespace
}  // namespace emp
