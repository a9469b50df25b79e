#pragma once

#include <functional>

#include "emp/core/tensors.hpp"

namespace emp {

/// Whether autograd would record an operation on `input`.
bool is_tracked(const Tensor& input);

/// Records in autograd that the fresh tensor `output` was computed from `input`. `pullback` maps a
/// gradient by `output` to a gradient by `input`. If autograd is on when it is called, it
/// must record its own result likewise, or throw.
void attach_pullback(const Tensor& output, const Tensor& input,
                     std::function<Tensor(const Tensor&)> pullback);

/// The same with a gradient for each of several inputs.
void attach_pullback(const Tensor& output, const std::vector<Tensor>& inputs,
                     std::function<std::vector<Tensor>(const Tensor&)> pullback);

/// The same with one from each of several outputs. That of an output which nothing read is
/// undefined.
void attach_pullback(const std::vector<Tensor>& outputs, const std::vector<Tensor>& inputs,
                     std::function<std::vector<Tensor>(const std::vector<Tensor>&)> pullback);

}  // namespace emp
