#include "core/gpu.hpp"

#include <stdexcept>

namespace emp {
namespace {

Gpu* installed_gpu = nullptr;

}  // namespace

bool install_gpu(Gpu& gpu) noexcept {
  installed_gpu = &gpu;
  return true;
}

std::string gpu_obstacle() {
  if (installed_gpu != nullptr) return installed_gpu->obstacle();
  return "this build has no CUDA support; scripts/run adds it where it finds an NVIDIA driver";
}

Gpu& the_gpu() {
  if (installed_gpu == nullptr) throw std::logic_error(gpu_obstacle());
  return *installed_gpu;
}

}  // namespace emp
