#pragma once

/// Launches row kernels on a GPU. Only nvcc sees this file.

#include <stdexcept>
#include <string>

#include <cuda_runtime.h>

#include "emp/core/crew.hpp"
#include "emp/core/gpu_launch.hpp"

namespace emp {

inline void check_cuda(cudaError_t status, const char* action) {
  if (status != cudaSuccess) {
    throw std::runtime_error(std::string("CUDA failed while ") + action + ": " +
                             cudaGetErrorString(status));
  }
}

namespace detail {

/// Rollouts have few rows and long kernels, so small blocks spread them over more multiprocessors.
inline constexpr int rows_per_block = 64;

template <class Kernel>
__global__ __launch_bounds__(rows_per_block) void run_row(const __grid_constant__ Kernel kernel,
                                                          int64_t rows) {
  const int64_t row = int64_t{blockIdx.x} * rows_per_block + threadIdx.x;
  if (row < rows) kernel(row);
}

template <class Kernel>
__global__ __launch_bounds__(CrewPlan::most_threads,
                             1) void run_crew(const __grid_constant__ Kernel kernel) {
  extern __shared__ __align__(16) std::byte crew_bytes[];
  kernel(blockIdx.x, Crew{crew_bytes});
}

/// A row kernel's device code. Naming `is_registered` anywhere compiles and registers it.
template <class Kernel>
struct DeviceRows {
  static void launch(const void* kernel, int64_t rows, void* stream) {
    if (rows == 0) return;
    const Kernel& own = *static_cast<const Kernel*>(kernel);
    const auto queue = static_cast<cudaStream_t>(stream);
    if constexpr (CrewKernel<Kernel>) {
      run_crew<<<static_cast<unsigned>(rows), own.crew_plan.threads, own.crew_plan.bytes, queue>>>(
          own);
    } else {
      const auto blocks = static_cast<unsigned>((rows + rows_per_block - 1) / rows_per_block);
      run_row<<<blocks, rows_per_block, 0, queue>>>(own, rows);
    }
    check_cuda(cudaGetLastError(), "launching a row kernel");
  }

  static const bool is_registered;
};

template <class Kernel>
const bool DeviceRows<Kernel>::is_registered =
    register_device_code({EMP_KERNEL_FILE, &typeid(Kernel), sizeof(Kernel)}, &launch);

}  // namespace detail
}  // namespace emp
