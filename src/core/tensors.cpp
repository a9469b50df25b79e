#include "emp/core/tensors.hpp"

#include <ATen/ops/empty.h>
#include <ATen/ops/tensor.h>

#include "emp/core/gpu.hpp"

namespace emp {

Launch launch_on(const Tensor& tensor, int64_t rows) {
  if constexpr (built_with_cuda) {
    if (tensor.is_cuda()) return {.rows = rows, .on_gpu = true, .stream = gpu::current_stream()};
  }
  TORCH_CHECK(tensor.is_cpu(), "this build has no kernels for ", tensor.device());
  return {.rows = rows};
}

Tensor empty_as(const Tensor& like, at::IntArrayRef sizes) {
  return at::empty(sizes, like.options());
}

Tensor to_tensor(std::span<const double> numbers, at::IntArrayRef sizes) {
  return at::tensor(at::ArrayRef(numbers.data(), numbers.size()), at::kDouble).view(sizes);
}

}  // namespace emp
