#include "emp/core/parallel.hpp"

#include <atomic>

#include <ATen/Parallel.h>

namespace emp {

void parallel_ranges(int64_t count, int64_t grain,
                     const std::function<void(int64_t, int64_t)>& body) {
  if (count < 2 * grain) {
    body(0, count);
  } else {
    at::parallel_for(0, count, grain, body);
  }
}

void parallel_tasks(int64_t count, const std::function<void(int64_t)>& task) {
  std::atomic<int64_t> next = 0;
  parallel_ranges(count, 1, [&](int64_t /*begin*/, int64_t /*end*/) {
    for (int64_t i = next++; i < count; i = next++) task(i);
  });
}

}  // namespace emp
