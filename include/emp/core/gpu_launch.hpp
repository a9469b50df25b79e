#pragma once

/// How a kernel reaches the GPU.
///
/// g++ compiles all code that runs on the host, in a CUDA build too. nvcc compiles a file of
/// kernels a second time, into a library that exports nothing and only registers their device code.
/// So what nvcc makes of host code never runs, and it is not always right: in a template it turns
/// `s = {.b = x}` into `s = {x}`.

#include <cstddef>
#include <type_traits>
#include <typeinfo>

#include "emp/core/portable.hpp"

/// The build names each file of kernels, since two files' private classes may share a name.
#ifndef EMP_KERNEL_FILE
#define EMP_KERNEL_FILE ""
#endif

namespace emp {

/// Names a kernel alike under both compilers.
struct KernelId {
  const char* file;
  const std::type_info* type;
  std::size_t size;
};

using RunOnCpu = void (*)(const void* kernel, int64_t begin, int64_t end);
using LaunchOnCuda = void (*)(const void* kernel, int64_t rows, void* stream);

/// A kernel and its arguments, with the type erased.
struct GpuLaunch {
  KernelId id;
  const void* kernel;
  int64_t rows;
  RunOnCpu run_on_cpu;  ///< Null unless it is a row kernel.
};

/// Queues the kernel on the GPU's current stream.
void launch_on_gpu(const GpuLaunch& launch);

template <class Kernel>
void launch_on_gpu(const char* file, Kernel kernel, int64_t rows, RunOnCpu run_on_cpu = nullptr) {
  static_assert(std::is_trivially_copyable_v<Kernel>, "a kernel is copied to the GPU as bytes");
#if __GNUC__ >= 15 && !defined(__CUDACC__)
  // Leftovers of the stack would look like host pointers to the tests. An older g++ clears the
  // wrong bytes of an array of structs.
  __builtin_clear_padding(&kernel);
#endif
  launch_on_gpu({{file, &typeid(Kernel), sizeof(Kernel)}, &kernel, rows, run_on_cpu});
}

bool register_device_code(const KernelId& id, LaunchOnCuda launch) noexcept;

/// Throws if nvcc has not compiled that kernel.
LaunchOnCuda device_code_of(const KernelId& id);

}  // namespace emp
