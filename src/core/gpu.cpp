#include "emp/core/gpu.hpp"

#include <memory>

#include <ATen/cuda/CUDAGraph.h>
#include <c10/cuda/CUDACachingAllocator.h>
#include <c10/cuda/CUDAException.h>
#include <c10/cuda/CUDAGuard.h>

namespace emp::gpu {
namespace {

constexpr int oldest_generation = 8;

cudaDeviceProp properties() {
  cudaDeviceProp result{};
  C10_CUDA_CHECK(cudaGetDeviceProperties(&result, c10::cuda::current_device()));
  return result;
}

}  // namespace

std::string obstacle() {
  int count = 0;
  if (const cudaError_t status = cudaGetDeviceCount(&count); status != cudaSuccess) {
    return std::string("CUDA finds no GPU (") + cudaGetErrorString(status) + ")";
  }
  if (count == 0) return "CUDA finds no GPU";
  if (properties().major < oldest_generation)
    return "the " + name() + " is older than compute capability 8.0";
  return {};
}

std::string name() { return properties().name; }

void* current_stream() { return c10::cuda::getCurrentCUDAStream().stream(); }

void synchronise() { c10::cuda::device_synchronize(); }

void on_side_stream(const std::function<void()>& work) {
  // Always the same one, because LibTorch caches memory by stream.
  static const c10::cuda::CUDAStream stream = c10::cuda::getStreamFromPool();
  synchronise();
  const c10::cuda::CUDAStreamGuard guard(stream);
  work();
  synchronise();
}

std::function<void()> capture(const std::function<void()>& work) {
  const auto graph = std::make_shared<at::cuda::CUDAGraph>();
  synchronise();
  // Earlier graphs' memory cannot be reclaimed once capture has begun.
  c10::cuda::CUDACachingAllocator::emptyCache();
  graph->capture_begin();
  try {
    work();
  } catch (...) {
    // The stream must leave capture, and a failure to do so must not hide the cause.
    const std::exception_ptr cause = std::current_exception();
    try {
      graph->capture_end();
    } catch (const c10::Error&) {
      std::rethrow_exception(cause);
    }
    throw;
  }
  graph->capture_end();
  return [graph] { graph->replay(); };
}

}  // namespace emp::gpu
