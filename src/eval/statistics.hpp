#pragma once

#include "emp/core/tensors.hpp"

namespace emp {

inline int64_t count(const Tensor& flags) { return flags.sum().item<int64_t>(); }

/// NaN for no values, which JSON writes as null.
inline double average(const Tensor& values) { return values.to(at::kDouble).mean().item<double>(); }
inline double average(const Tensor& values, const Tensor& where) {
  return average(values.masked_select(where));
}

}  // namespace emp
