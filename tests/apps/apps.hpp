#pragma once

#include <cstdlib>

#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <sys/wait.h>

#include "core/files.hpp"
#include "support/support.hpp"

namespace emp {

namespace fs = std::filesystem;

inline constexpr const char* brief_training =
    "emp_train --config case1.yaml --set training.steps=20 --set evaluation.starts=5 "
    "--set 'refinement={cycles: 1, steps: 4, correction_steps: 4}'";

/// Runs the built apps as a user would, in a folder of the test's own.
class Apps : public testing::Test {
 protected:
  struct Result {
    int status;
    std::string out;
    std::string err;

    /// Whether it ran to a verdict, and exited as that says. A brief training may well have failed.
    testing::AssertionResult has_verdict() const {
      return testing::AssertionResult(out.starts_with("Verdict: ") &&
                                      status == (out.starts_with("Verdict: failed") ? 1 : 0))
             << "status " << status << "\n"
             << out << err;
    }
  };

  void SetUp() override { fs::create_directories(folder); }

  /// A shell command, with the apps on its path.
  Result shell(const std::string& command) const {
    const std::string line =
        fmt::format("cd '{}' && PATH='{}':$PATH && {{ {}; }} >out.txt 2>err.txt", folder.string(),
                    fs::read_symlink("/proc/self/exe").parent_path().string(), command);
    const int status = std::system(line.c_str());  // NOLINT(bugprone-command-processor)
    return {WEXITSTATUS(status), read("out.txt"), read("err.txt")};
  }
  Result run(const std::string& command) const { return shell(command + " --threads 1"); }

  std::string read(const fs::path& file) const { return read_file(folder / file, 16); }
  nlohmann::json metrics(const fs::path& run) const {
    return nlohmann::json::parse(read(run / "metrics.json"));
  }

  fs::path folder =
      scratch_folder() / testing::UnitTest::GetInstance()->current_test_info()->name();
};

}  // namespace emp
