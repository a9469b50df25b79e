#pragma once

#include <cstdint>

/// Marks a function that runs on the CPU and, in a CUDA build, on the GPU.
#ifdef __CUDACC__
#define EMP_HD __host__ __device__
#else
#define EMP_HD
#endif

/// Unrolls the next loop, so that what is constant or zero in one of its turns costs nothing.
#if defined(__GNUC__) && !defined(__CUDACC__)
#define EMP_UNROLL _Pragma("GCC unroll 24")
#else
#define EMP_UNROLL
#endif

#ifdef __CUDA_ARCH__
#define EMP_UNROLL_ON_GPU _Pragma("unroll")
#define EMP_UNROLL_FOUR_ON_GPU _Pragma("unroll 4")
#else
#define EMP_UNROLL_ON_GPU
#define EMP_UNROLL_FOUR_ON_GPU
#endif

namespace emp {

using std::int64_t;
using std::uint64_t;

/// Players are indexed from 0 in code, and from 1 in names such as `d_1`.
inline constexpr int max_players = 6;
/// For what is defined for two alone: zero-sum games, and most baselines.
inline constexpr int two_players = 2;

}  // namespace emp
