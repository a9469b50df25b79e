#include "learners/saldg/solve_each.hpp"

#include <fmt/format.h>

namespace emp::zero_sum {

std::vector<Path> solve_each(int64_t count, const std::function<Path(int64_t)>& solve,
                             at::Device device, Checkpoint& checkpoint, const std::string& name) {
  constexpr int64_t starts_per_part = 64;
  Progress progress("solving", count);
  std::vector<Path> paths;
  for (int64_t first = 0; first < count; first += starts_per_part) {
    const std::string key = fmt::format("{}.{}", name, first);
    const NamedTensors kept = checkpoint.recall(key);
    std::vector<Path> part =
        kept.empty() ? std::vector<Path>(std::min(starts_per_part, count - first)) : to_paths(kept);
    std::vector<int64_t> untried;
    for (int64_t k = 0; k < std::ssize(part); ++k) {
      if (part[k].attempts == 0) untried.push_back(k);
    }
    progress.skip(std::ssize(part) - std::ssize(untried));

    const auto solve_one = [&](int64_t job) {
      if (job > 0 && is_cancelled()) return;  // One is solved, so that every run gets further.
      part[untried[job]] = solve(first + untried[job]);
      progress.advance();
    };
    if (device.is_cpu()) {
      parallel_jobs(std::ssize(untried), solve_one);
    } else {
      for (int64_t job = 0; job < std::ssize(untried); ++job) solve_one(job);
    }
    if (!untried.empty()) {
      checkpoint.keep(key, to_tensors(part));
      checkpoint.save_if_due();
    }
    std::ranges::move(part, std::back_inserter(paths));
  }
  return paths;
}

}  // namespace emp::zero_sum
