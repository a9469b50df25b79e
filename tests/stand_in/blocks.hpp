#pragma once

#include "nets/fused_block.hpp"

namespace emp::stand_in {

inline constexpr int a100_shared_bytes = 166'912;
inline constexpr int a100_multiprocessors = 108;

/// Runs the fused operation's device code on host memory, with that many CPU threads for a block.
/// Shared memory starts as NaN, and a write past its end throws.
void run_blocks(const fused::gpu::Job& job, int threads);

}  // namespace emp::stand_in
