// The real GPU. Only a build with CUDA compiles this file.

#include <memory>

#include <ATen/cuda/CUDAGraph.h>
#include <c10/cuda/CUDACachingAllocator.h>
#include <c10/cuda/CUDAException.h>
#include <c10/cuda/CUDAGuard.h>

#include "core/gpu.hpp"

namespace emp {
namespace {

constexpr int oldest_generation = 8;

cudaDeviceProp cuda_properties() {
  cudaDeviceProp result{};
  C10_CUDA_CHECK(cudaGetDeviceProperties(&result, c10::cuda::current_device()));
  return result;
}

/// Far faster than reading all properties.
int cuda_attribute(cudaDeviceAttr attribute) {
  int value = 0;
  C10_CUDA_CHECK(cudaDeviceGetAttribute(&value, attribute, c10::cuda::current_device()));
  return value;
}

class CudaGpu final : public Gpu {
 public:
  std::string obstacle() const override {
    int count = 0;
    if (const cudaError_t status = cudaGetDeviceCount(&count); status != cudaSuccess)
      return std::string("CUDA finds no GPU (") + cudaGetErrorString(status) + ")";
    if (count == 0) return "CUDA finds no GPU";
    if (cuda_properties().major < oldest_generation)
      return "the " + name() + " is older than compute capability 8.0";
    return {};
  }

  c10::Device device() const override { return {c10::kCUDA, 0}; }
  std::string name() const override { return cuda_properties().name; }

  GpuLimits limits() const override {
    return {.shared_bytes = cuda_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin),
            .multiprocessors = cuda_attribute(cudaDevAttrMultiProcessorCount)};
  }

  void launch(const GpuLaunch& launch) override {
    device_code_of(launch.id)(launch.kernel, launch.rows,
                              c10::cuda::getCurrentCUDAStream().stream());
  }

  void synchronise() override { c10::cuda::device_synchronize(); }

  void on_side_stream(const std::function<void()>& work) override {
    // Always the same one, because LibTorch caches memory by stream.
    static const c10::cuda::CUDAStream stream = c10::cuda::getStreamFromPool();
    synchronise();
    const c10::cuda::CUDAStreamGuard guard(stream);
    work();
    synchronise();
  }

  std::function<void()> capture(const std::function<void()>& work) override {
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
};

CudaGpu cuda_gpu;
[[maybe_unused]] const bool is_cuda_installed = install_gpu(cuda_gpu);

}  // namespace
}  // namespace emp
