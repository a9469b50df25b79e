// libFuzzer's entry to every reader of users' files. `scripts/fuzz` builds and runs it. A reader
// may refuse its input with an InputError, and anything else is a finding.

#include <cstdlib>
#include <fstream>

#include "commands/commands.hpp"
#include "core/device.hpp"
#include "core/files.hpp"
#include "emp/core/errors.hpp"
#include "io/replay_file.hpp"
#include "io/starts_file.hpp"
#include "learners/checkpoint.hpp"
#include "run/experiment.hpp"
#include "run/model_file.hpp"
#include "run/zero_sum/experiment.hpp"

namespace emp {
namespace {

const Experiment& case1() {
  static const Experiment experiment = Experiment::from(Config::read(find_config("case1")));
  return experiment;
}

void read(const std::string& reader, const std::string& bytes) {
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
  const GameInfo& info = case1().game->info();
  if (reader == "starts") read_starts(file, info);
  if (reader == "replay") {
    read_replay(file, info, case1().evaluation.grid(info),
                sample_box(info.starts, RandomStream(Purpose::test), 2));
  }
  if (reader == "checkpoint") {
    static const std::string config = read_file("unfinished.yaml", 1);
    const Checkpoint checkpoint(file, config, 1e9);
  }
  if (reader == "model") Config::parse(load_model(file, {}), "model");
  if (reader == "metrics") {
    std::ofstream("config.yaml") << "seed: 0\n";
    std::filesystem::remove_all("comparison");
    compare_runs({.out = "comparison", .runs = {".", "."}});
  }
}

}  // namespace
}  // namespace emp

// LibTorch's unpickler reserves whatever length a file claims, and then fails without touching it.
// The sanitizer would stop at that request, where the real allocator grants it or throws.
void* operator new(std::size_t size) {
  void* memory = std::malloc(size);
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*size*/) noexcept { std::free(memory); }

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  static const std::string reader = [] {
    emp::use_threads(1);
    return std::getenv("EMP_FUZZ_READER");
  }();
  try {
    emp::read(reader, {data, size});
  } catch (const emp::InputError&) {
    return 0;
  }
  return 0;
}
