#include "emp/core/device.hpp"

#include <ATen/Parallel.h>
#include <spdlog/spdlog.h>

#include "emp/core/errors.hpp"
#include "emp/core/gpu.hpp"

namespace emp {

std::string gpu_obstacle() {
  if constexpr (built_with_cuda) return gpu::obstacle();
  return "this build has no CUDA support; scripts/run adds it where it finds an NVIDIA driver";
}

std::string device_name(c10::Device device) {
  if constexpr (built_with_cuda) {
    if (device.is_cuda()) return gpu::name();
  }
  return c10::DeviceTypeName(device.type());
}

c10::Device choose_device(std::string_view request) {
  if (request == "cpu") return c10::kCPU;
  const std::string obstacle = gpu_obstacle();
  if (obstacle.empty()) {
    const c10::Device device(c10::kCUDA, 0);
    spdlog::info("using the GPU, because a usable one is present: {}", device_name(device));
    return device;
  }
  if (request == "cuda") throw InputError("--device cuda: " + obstacle);
  spdlog::info("using the CPU, because {}", obstacle);
  return c10::kCPU;
}

void synchronise(c10::Device device) {
  if constexpr (built_with_cuda) {
    if (device.is_cuda()) gpu::synchronise();
  }
}

int use_threads(int count) {
  if (count > 0) at::set_num_threads(count);
  return at::get_num_threads();
}

}  // namespace emp
