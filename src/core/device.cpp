#include "core/device.hpp"

#include <stdexcept>

#include <ATen/Parallel.h>
#include <ATen/ops/ones.h>

#include "core/gpu.hpp"
#include "core/progress.hpp"
#include "emp/core/errors.hpp"

namespace emp {
namespace {

/// A GPU that is listed may still be full, held by another process, or too old for the code.
void try_a_launch(c10::Device device) {
  const at::Tensor ones = at::ones({2, 2}, device);
  if (ones.mm(ones).sum().item<float>() != 8) throw std::runtime_error("a product came out wrong");
}

/// The first line, since LibTorch appends advice for Python and a backtrace.
std::string gist_of(const std::exception& error) {
  const std::string text = error.what();
  return text.substr(0, text.find('\n'));
}

}  // namespace

std::string device_name(c10::Device device) {
  return device.is_cpu() ? c10::DeviceTypeName(device.type()) : the_gpu().name();
}

c10::Device choose_device(std::string_view request, const std::function<void(c10::Device)>& check) {
  if (request == "cpu") return c10::kCPU;
  std::string obstacle;
  try {
    obstacle = gpu_obstacle();
    if (obstacle.empty()) {
      const c10::Device device = the_gpu().device();
      try_a_launch(device);
      if (check) check(device);
      inform("using the GPU, because it passed its checks: {}", device_name(device));
      return device;
    }
  } catch (const std::exception& error) {
    const std::string reason = "the GPU failed its checks: " + gist_of(error);
    if (request == "cuda") throw std::runtime_error("--device cuda: " + reason);
    warn("using the CPU, because {}", reason);
    return c10::kCPU;
  }
  if (request == "cuda") throw InputError("--device cuda: " + obstacle);
  inform("using the CPU, because {}", obstacle);
  return c10::kCPU;
}

void synchronise(c10::Device device) {
  if (!device.is_cpu()) the_gpu().synchronise();
}

int use_threads(int count) {
  if (count > 0) at::set_num_threads(count);
  return at::get_num_threads();
}

}  // namespace emp
