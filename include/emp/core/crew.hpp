#pragma once

/// Kernels whose rows are too long for one GPU thread. A crew works on each row: a thread block on
/// the GPU, and a single thread on the CPU. Beside `operator()(int64_t row, const Crew& crew)`,
/// such a kernel has the member `crew_plan`.

#include <cstddef>

#include "emp/core/portable.hpp"

namespace emp {

struct CrewPlan {
  static constexpr int most_threads = 512;
  static constexpr int most_bytes = 48 << 10;  ///< What every GPU gives a block without asking.

  int threads = 32;
  int bytes = 0;  ///< Of `Crew::memory`. On a GPU, at most `most_bytes`.

  /// Whole warps, enough for that many tasks at once.
  static constexpr int threads_for(int64_t tasks) {
    return tasks < most_threads ? static_cast<int>(tasks + 31) / 32 * 32 : most_threads;
  }
};

template <class Kernel>
concept CrewKernel = requires(Kernel kernel) { kernel.crew_plan; };

/// Every thread of a crew runs all of the kernel's code, so that code may write only inside `each`.
struct Crew {
  std::byte* bytes = nullptr;

  /// Fast memory that lasts for one row, and is not initialised.
  template <class T>
  EMP_HD T* memory() const {
    return reinterpret_cast<T*>(bytes);
  }

  /// Runs `task(i)` for each i below `count`, in any order, and waits for all.
  template <class Task>
  EMP_HD void each(int count, const Task& task) const {
#ifdef __CUDA_ARCH__
    for (int i = threadIdx.x; i < count; i += blockDim.x) task(i);
#else
    for (int i = 0; i < count; ++i) task(i);
#endif
    wait();
  }

  /// The same for `task(i, j)`.
  template <class Task>
  EMP_HD void each(int outer, int inner, const Task& task) const {
#ifdef __CUDA_ARCH__
    each(outer * inner, [&](int cell) { task(cell / inner, cell % inner); });
#else
    for (int i = 0; i < outer; ++i) each(inner, [&](int j) { task(i, j); });
#endif
  }

  /// The same for a few tasks that run different code. One warp would take them in turn.
  template <class Task>
  EMP_HD void apart(int count, const Task& task) const {
    constexpr int warp = 32;
    each(count * warp, [&](int i) {
      if (i % warp == 0) task(i / warp);
    });
  }

  template <class Task>
  EMP_HD void once(const Task& task) const {
    each(1, [&](int /*i*/) { task(); });
  }

  /// Needed between a read outside `each` and a task that overwrites what was read.
  EMP_HD void wait() const {  // NOLINT(readability-convert-member-functions-to-static)
#ifdef __CUDA_ARCH__
    __syncthreads();
#endif
  }
};

}  // namespace emp
