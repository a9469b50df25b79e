// Launches the blocks of `fused_block.hpp`.

#include "emp/core/cuda_launch.hpp"
#include "nets/fused_block.hpp"

namespace emp::fused::gpu {
namespace {

constexpr int threads_per_block = 256;

struct CudaThread {
  int index;
  int block;
  static constexpr int count = threads_per_block;

  EMP_HD void synchronise() const {
#ifdef __CUDA_ARCH__
    __syncthreads();
#endif
  }
};

template <int Width, bool HoldsWeights, bool IsBackward>
__global__ __launch_bounds__(threads_per_block) void run_block(const __grid_constant__ Job job) {
  extern __shared__ Quad memory[];
  const CudaThread thread{static_cast<int>(threadIdx.x), static_cast<int>(blockIdx.x)};
  const Block<Width, HoldsWeights, CudaThread> block(job, thread, reinterpret_cast<float*>(memory));
  if constexpr (IsBackward) {
    block.backward();
  } else {
    block.forward();
  }
}

int device_attribute(cudaDeviceAttr attribute) {
  int device = 0;
  int value = 0;
  check_cuda(cudaGetDevice(&device), "finding the GPU");
  check_cuda(cudaDeviceGetAttribute(&value, attribute, device), "reading the GPU's limits");
  return value;
}

struct Launcher {
  const Job& job;
  cudaStream_t stream;

  template <int Width, bool HoldsWeights>
  void operator()() const {
    const auto kernel = job.shared.is_backward ? run_block<Width, HoldsWeights, true>
                                               : run_block<Width, HoldsWeights, false>;
    // Always the most, because a graph may hold launches of one kernel with different needs.
    check_cuda(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                    device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin)),
               "reserving shared memory");
    kernel<<<job.passes.count * job.blocks, threads_per_block, job.shared.size() * sizeof(float),
             stream>>>(job);
    check_cuda(cudaGetLastError(), "launching the fused operation");
  }
};

void launch(const void* kernel, int64_t /*rows*/, void* stream) {
  const Job& job = *static_cast<const Job*>(kernel);
  with_constants_of(job, Launcher{job, static_cast<cudaStream_t>(stream)});
}

const bool is_registered = register_device_code({kernel_file, &typeid(Job), sizeof(Job)}, &launch);

}  // namespace
}  // namespace emp::fused::gpu
