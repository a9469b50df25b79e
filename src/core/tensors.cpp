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

Tensor place_workspace(CrewPlan& plan, const Tensor& like, int64_t crews, int64_t size) {
  const int64_t bytes = size * like.element_size();
  if (!like.is_cpu() && bytes > CrewPlan::most_bytes) return empty_as(like, {crews, size});
  plan.bytes = static_cast<int>(bytes);
  return {};
}

std::byte* detail::crew_memory_on_cpu(int bytes) {
  thread_local std::vector<std::byte> memory;
  memory.resize(std::max<std::size_t>(memory.size(), bytes));
  return memory.data();
}

Tensor to_tensor(std::span<const double> numbers, at::IntArrayRef sizes) {
  return at::tensor(at::ArrayRef(numbers.data(), numbers.size()), at::kDouble).view(sizes);
}

}  // namespace emp
