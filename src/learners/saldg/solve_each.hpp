#pragma once

#include "learners/checkpoint.hpp"
#include "solvers/free_time/path.hpp"

namespace emp::zero_sum {

/// `solve(i)` for each i below `count`, on all threads unless the work is on a GPU. The checkpoint
/// keeps the paths under `name`, and a signal waits only for those that are being solved.
std::vector<Path> solve_each(int64_t count, const std::function<Path(int64_t)>& solve,
                             at::Device device, Checkpoint& checkpoint, const std::string& name);

}  // namespace emp::zero_sum
