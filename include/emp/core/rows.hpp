#pragma once

/// Row kernels: work that is written once for one row of a batch, on plain pointers, and runs on
/// either device. A kernel is a copyable struct with `EMP_HD void operator()(int64_t row) const`.
/// The build hands games, and files named `*_kernels.cpp`, to nvcc.

#include <stdexcept>
#include <type_traits>

#include "emp/core/parallel.hpp"
#include "emp/core/views.hpp"

#ifdef __CUDACC__
#include "emp/core/cuda_launch.hpp"
#endif

namespace emp {

/// A batch to run a kernel on: its size, and the device that holds it.
struct Launch {
  int64_t rows = 1;
  bool on_gpu = false;
  void* stream = nullptr;

  Launch with_rows(int64_t count) const { return {count, on_gpu, stream}; }
};

namespace detail {

// Flattening lets the compiler hoist and share work across a game's functions.
template <class Kernel>
[[gnu::flatten]] void run_rows(const Kernel kernel, int64_t begin, int64_t end) {
  for (int64_t row = begin; row < end; ++row) kernel(row);
}

}  // namespace detail

/// Runs `kernel` on every row. `grain` is the least number of rows that is worth a CPU thread.
template <class Kernel>
void for_each_row(const Launch& launch, int64_t grain, const Kernel& kernel) {
  static_assert(std::is_trivially_copyable_v<Kernel>, "a kernel is copied to the GPU as bytes");
  if (launch.on_gpu) {
#ifdef __CUDACC__
    detail::launch_rows(kernel, launch.rows, launch.stream);
    return;
#else
    throw std::logic_error("this kernel was compiled without nvcc, and cannot run on a GPU");
#endif
  }
  parallel_ranges(launch.rows, grain,
                  [&](int64_t begin, int64_t end) { detail::run_rows(kernel, begin, end); });
}

}  // namespace emp
