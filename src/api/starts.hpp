#pragma once

#include "emp/core/errors.hpp"
#include "emp/games/batched.hpp"
#include "games/ranges.hpp"

namespace emp {

/// A caller's starts as the solvers take them. Undefined ones stay so.
inline Tensor checked_starts(const GameInfo& info, const Tensor& starts) {
  if (!starts.defined()) return starts;
  if (starts.dim() != 2 || starts.size(0) == 0 || starts.size(1) != info.num_states() ||
      !starts.isfinite().all().item<bool>())
    throw InputError("the starts must be one or more rows of " + std::to_string(info.num_states()) +
                     " finite numbers");
  Tensor rows = starts.detach().to(at::kCPU, at::kDouble).contiguous();
  for (int64_t row = 0; row < rows.size(0); ++row) {
    if (const std::string fault = range_fault(info, rows_of<double>(rows)[row]); !fault.empty())
      throw InputError("start " + std::to_string(row) + ": " + fault);
  }
  return rows;
}

}  // namespace emp
