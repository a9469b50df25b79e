#include "emp/core/tensors.hpp"

#include <ATen/ops/empty.h>
#include <ATen/ops/tensor.h>

namespace emp {

Launch launch_on(const Tensor& tensor, int64_t rows) {
  TORCH_CHECK(tensor.is_cpu(), "this build runs on the CPU only");
  return {.rows = rows};
}

Tensor empty_as(const Tensor& like, at::IntArrayRef sizes) {
  return at::empty(sizes, like.options());
}

Tensor to_tensor(std::span<const double> numbers, at::IntArrayRef sizes) {
  return at::tensor(at::ArrayRef(numbers.data(), numbers.size()), at::kDouble).view(sizes);
}

}  // namespace emp
