#pragma once

/// The bridge from LibTorch's tensors to row kernels.

#include <span>

#include <ATen/core/Tensor.h>
#include <c10/core/GradMode.h>

#include "emp/core/rows.hpp"

namespace emp {

using at::Tensor;

/// A launch of `rows` rows on the device of `tensor`.
Launch launch_on(const Tensor& tensor, int64_t rows);

/// Runs independent pieces of tensor work on the device of `tensor`: side by side on CPU threads,
/// which overlaps LibTorch's overheads too, and one after another on a GPU's current stream.
void for_each_part(const Tensor& tensor, int64_t parts, const std::function<void(int64_t)>& work);

/// An uninitialised tensor with the type and device of `like`.
Tensor empty_as(const Tensor& like, at::IntArrayRef sizes);

/// Finds room for `size` numbers of the type of `like` for each of `crews` crews. If their own
/// memory holds them, it sets `plan.bytes` and returns an undefined tensor. Otherwise: [crews,
/// size].
Tensor place_workspace(CrewPlan& plan, const Tensor& like, int64_t crews, int64_t size);

/// A copy of host numbers as a tensor of doubles. One size may be -1.
Tensor to_tensor(std::span<const double> numbers, at::IntArrayRef sizes = -1);

/// A view of a [rows] or [rows, columns] tensor. An undefined tensor gives a null view.
template <class T>
Rows<T> rows_of(const Tensor& tensor) {
  if (!tensor.defined()) return {};
  TORCH_CHECK(
      tensor.dim() == 1 || (tensor.dim() == 2 && (tensor.stride(1) == 1 || tensor.size(1) == 1)),
      "expected rows of contiguous numbers, got strides ", tensor.strides());
  return {tensor.data_ptr<std::remove_const_t<T>>(), tensor.stride(0)};
}

/// A view of a [players, rows] or [players, rows, columns] tensor, likewise.
template <class T>
PlayerRows<T> player_rows_of(const Tensor& tensor) {
  if (!tensor.defined()) return {};
  TORCH_CHECK(
      tensor.dim() == 2 || (tensor.dim() == 3 && (tensor.stride(2) == 1 || tensor.size(2) == 1)),
      "expected rows of contiguous numbers for each player, got sizes ", tensor.sizes());
  return {tensor.data_ptr<std::remove_const_t<T>>(), tensor.stride(0), tensor.stride(1)};
}

/// Calls `body.template operator()<T>()` with the tensor's scalar type, float or double.
template <class Body>
void with_scalar_of(const Tensor& tensor, const Body& body) {
  if (tensor.scalar_type() == at::kDouble) {
    body.template operator()<double>();
  } else {
    body.template operator()<float>();
  }
}

}  // namespace emp
