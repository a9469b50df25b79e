#include "emp/core/gpu_launch.hpp"

#include <map>
#include <stdexcept>
#include <string>

#include <c10/util/Type.h>
#include <fmt/format.h>

#include "core/gpu.hpp"

namespace emp {
namespace {

std::map<std::string, LaunchOnCuda>& device_code() {
  static std::map<std::string, LaunchOnCuda> by_kernel;
  return by_kernel;
}

/// Demangled, because each compiler has its own name for an anonymous namespace.
std::string kernel_name(const KernelId& id) {
  return fmt::format("{} ({} bytes, in '{}')", c10::demangle(id.type->name()), id.size, id.file);
}

}  // namespace

void launch_on_gpu(const GpuLaunch& launch) { the_gpu().launch(launch); }

bool register_device_code(const KernelId& id, LaunchOnCuda launch) noexcept {
  return device_code().emplace(kernel_name(id), launch).second;
}

LaunchOnCuda device_code_of(const KernelId& id) {
  const std::string name = kernel_name(id);
  const auto found = device_code().find(name);
  if (found == device_code().end()) {
    throw std::runtime_error(
        "nvcc has not compiled this kernel, as it does for the games of emp_add_apps: " + name);
  }
  return found->second;
}

}  // namespace emp
