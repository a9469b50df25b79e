#include "emp/core/device.hpp"

#include <ATen/Parallel.h>

#include "emp/core/errors.hpp"

namespace emp {

c10::Device choose_device(std::string_view request) {
  if (request == "cuda") throw InputError("--device cuda: this build has no CUDA support");
  return c10::kCPU;
}

int use_threads(int count) {
  if (count > 0) at::set_num_threads(count);
  return at::get_num_threads();
}

}  // namespace emp
