#pragma once

#include <cstdint>

namespace emp::bench {

/// Runs independent multiply-adds in registers on the calling thread, with the vectors that the
/// fused kernels use, and returns the number of single-precision operations.
double run_fma_loop(std::int64_t iterations);

const char* vector_target_name();

}  // namespace emp::bench
