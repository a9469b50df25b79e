#include <cstdlib>

#include <hwy/targets.h>
#include <unistd.h>

#include "bench/benchmarks.hpp"
#include "cli.hpp"

namespace {

/// Gives LibTorch the same vectors as the fused kernels, whatever the caller's environment says.
/// MKL may have read that by now, so the program starts again.
void restart_with_fair_reference(bool is_avx2, char** argv) {
  constexpr const char* has_restarted = "EMP_BENCH_HAS_RESTARTED";
  if (std::getenv(has_restarted) != nullptr) return;
  setenv(has_restarted, "1", 1);
  unsetenv("MKL_ENABLE_INSTRUCTIONS");
  if (is_avx2) {
    setenv("MKL_ENABLE_INSTRUCTIONS", "AVX2", 1);
    setenv("ATEN_CPU_CAPABILITY", "avx2", 1);
  }
  execv("/proc/self/exe", argv);
}

}  // namespace

int main(int argc, char** argv) {
  emp::CommandLine cli("emp_bench",
                       "Times the fused kernels and the training step beside their references.");
  bool is_avx2 = false;
  cli.app.add_flag("--avx2", is_avx2, "Use no wider vectors than AVX2's");
  return cli.run(argc, argv, [&](const emp::CommandOptions& options) {
    restart_with_fair_reference(is_avx2, argv);
    if (is_avx2) hwy::DisableTargets(HWY_AVX2 - 1);  // Wider targets have lower bits.
    return emp::bench::run_benchmarks(options);
  });
}
