#include "emp/core/tensors.hpp"

#include <ATen/EmptyTensor.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/tensor.h>

#include "core/gpu.hpp"

namespace emp {

Launch launch_on(const Tensor& tensor, int64_t rows) {
  if (tensor.is_cpu()) return {.rows = rows};
  TORCH_CHECK(tensor.device().type() == the_gpu().device().type(), "there are no kernels for ",
              tensor.device());
  return {.rows = rows, .on_gpu = true};
}

void for_each_part(const Tensor& tensor, int64_t parts, const std::function<void(int64_t)>& work) {
  if (tensor.is_cpu()) {
    parallel_tasks(parts, work);
  } else {
    for (int64_t part = 0; part < parts; ++part) work(part);
  }
}

Tensor empty_as(const Tensor& like, at::IntArrayRef sizes) {
  // Past the dispatcher, which would be most of the time of a small query.
  if (like.is_cpu()) return at::detail::empty_cpu(sizes, like.scalar_type());
  return at::empty(sizes, like.options());
}

Tensor to_tensor(std::span<const double> numbers, at::IntArrayRef sizes) {
  return at::tensor(at::ArrayRef(numbers.data(), numbers.size()), at::kDouble).view(sizes);
}

}  // namespace emp
