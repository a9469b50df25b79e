#include "emp/core/parallel.hpp"

#include <algorithm>
#include <atomic>

#include <ATen/Parallel.h>
#include <c10/util/ScopeExit.h>
#include <omp.h>

#include "core/free_cores.hpp"

namespace emp {
namespace {

/// A thread's body that ignores its share, and takes the next task until none is left.
struct Claims {
  int64_t count;
  const std::function<void(int64_t)>& task;
  std::atomic<int64_t> next = 0;

  void operator()(int64_t /*begin*/, int64_t /*end*/) {
    for (int64_t i = next++; i < count; i = next++) task(i);
  }
};

}  // namespace

void parallel_ranges(int64_t count, int64_t grain,
                     const std::function<void(int64_t, int64_t)>& body) {
  if (count < 2 * grain) {
    body(0, count);
    return;
  }
  const int threads = at::get_num_threads();
  if (threads == 1 || at::in_parallel_region()) {
    body(0, count);
    return;
  }
  // All threads wait for the slowest, so one that shares its core costs more than it does.
  thread_local FreeCores free_cores;
  omp_set_num_threads(std::min(threads, free_cores.count()));
  const auto restore = c10::make_scope_exit([&] { omp_set_num_threads(threads); });
  at::parallel_for(0, count, grain, body);
}

void parallel_tasks(int64_t count, const std::function<void(int64_t)>& task) {
  Claims claims{count, task};
  parallel_ranges(count, 1, std::ref(claims));
}

void parallel_jobs(int64_t count, const std::function<void(int64_t)>& job) {
  Claims claims{count, job};
  at::parallel_for(0, count, 1, std::ref(claims));
}

}  // namespace emp
