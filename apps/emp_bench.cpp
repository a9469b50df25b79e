#include <cstdlib>

#include <unistd.h>

#include "bench/benchmarks.hpp"
#include "cli.hpp"

int main(int argc, char** argv) {
  // These slow LibTorch's matrix products, which would flatter the fused kernels. OpenBLAS has read
  // them by now, so start again without them.
  if (std::getenv("OPENBLAS_CORETYPE") != nullptr || std::getenv("OPENBLAS_L2_SIZE") != nullptr) {
    unsetenv("OPENBLAS_CORETYPE");
    unsetenv("OPENBLAS_L2_SIZE");
    execv("/proc/self/exe", argv);
  }
  emp::CommandLine cli("emp_bench",
                       "Times the fused kernels and the training step beside their references.");
  return cli.run(argc, argv, emp::bench::run_benchmarks);
}
