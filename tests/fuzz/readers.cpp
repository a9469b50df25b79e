// libFuzzer's entry to every reader of users' files. `scripts/fuzz` builds and runs it. A reader
// may refuse its input with an InputError, and anything else is a finding.

#include <cstdlib>
#include <fstream>

#include <spdlog/spdlog.h>

#include "emp/core/device.hpp"
#include "emp/core/errors.hpp"
#include "emp/learners/checkpoint.hpp"
#include "emp/run/commands.hpp"
#include "emp/run/model_file.hpp"
#include "emp/run/starts_file.hpp"
#include "emp/run/zero_sum/experiment.hpp"
#include "run/opponent_option.hpp"

namespace emp {
namespace {

const Experiment& case1() {
  static const Experiment experiment = Experiment::from(Config::read(find_config("case1")));
  return experiment;
}

void read(const std::string& reader, const std::string& bytes) {
  if (reader == "starts") {
    parse_columns(bytes, "starts", {"d_1", "v_1"});
    return;
  }
  if (reader == "config") {
    const Config config = Config::parse(bytes, "config");
    if (is_zero_sum(config)) {
      zero_sum::Experiment::from(config);
    } else {
      Experiment::unchecked(config);
    }
    return;
  }

  const std::string file = reader == "metrics" ? "metrics.json" : reader;
  std::ofstream(file, std::ios::binary) << bytes;
  if (reader == "replay") read_conditions("replay:replay", case1(), 2, at::kCPU);
  if (reader == "checkpoint") const Checkpoint checkpoint(file, "seed: 0", 1e9);
  if (reader == "model") Config::parse(load_model(file, {}), "model");
  if (reader == "metrics") {
    std::ofstream("config.yaml") << "seed: 0\n";
    std::filesystem::remove_all("comparison");
    compare_runs({.out = "comparison", .runs = {".", "."}});
  }
}

}  // namespace
}  // namespace emp

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  static const std::string reader = [] {
    emp::use_threads(1);
    spdlog::set_level(spdlog::level::off);
    return std::getenv("EMP_FUZZ_READER");
  }();
  try {
    emp::read(reader, {data, size});
  } catch (const emp::InputError&) {
    return 0;
  }
  return 0;
}
