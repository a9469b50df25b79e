#pragma once

/// Row kernels: work that is written once for one row of a batch, on plain pointers, and runs on
/// either device. A kernel is a copyable struct with `EMP_HD void operator()(int64_t row) const`.
/// The build hands games, and files named `*_kernels.cpp`, to nvcc too. See `gpu_launch.hpp`, and
/// `crew.hpp` for long rows.

#include <stdexcept>

#include "emp/core/crew.hpp"
#include "emp/core/gpu_launch.hpp"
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
  bool is_serial = false;  ///< On the CPU, keeps it to the calling thread.

  Launch with_rows(int64_t count) const { return {count, on_gpu}; }
};

namespace detail {

/// This thread's, until its next call.
std::byte* crew_memory_on_cpu(int bytes);

// Flattening lets the compiler hoist and share work across a game's functions. So does the copy,
// which no write of the kernel's can change.
template <class Kernel>
[[gnu::flatten, gnu::noinline]] void run_rows(const void* bytes, int64_t begin, int64_t end) {
  const Kernel kernel = *static_cast<const Kernel*>(bytes);
  if constexpr (CrewKernel<Kernel>) {
    const Crew crew{crew_memory_on_cpu(kernel.crew_plan.bytes)};
    for (int64_t row = begin; row < end; ++row) kernel(row, crew);
  } else {
    for (int64_t row = begin; row < end; ++row) kernel(row);
  }
}

}  // namespace detail

/// Runs `kernel` on every row. `grain` is the least number of rows that is worth a CPU thread.
template <class Kernel>
void for_each_row(const Launch& launch, int64_t grain, const Kernel& kernel) {
#ifdef __CUDACC__
  static_cast<void>(&detail::DeviceRows<Kernel>::is_registered);
#else
  if (launch.on_gpu) {
    launch_on_gpu(EMP_KERNEL_FILE, kernel, launch.rows, detail::run_rows<Kernel>);
    return;
  }
  if (launch.is_serial) return detail::run_rows<Kernel>(&kernel, 0, launch.rows);
  parallel_ranges(launch.rows, grain, [&](int64_t begin, int64_t end) {
    detail::run_rows<Kernel>(&kernel, begin, end);
  });
#endif
}

}  // namespace emp
