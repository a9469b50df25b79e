#include "emp/core/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <exception>

#include <ATen/Parallel.h>
#include <omp.h>

#include "core/progress.hpp"
#include "core/serial_torch.hpp"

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

/// What a SerialTorch took from LibTorch.
thread_local int kept_threads = 1;

int (*thread_limit)() = nullptr;

int usable_threads() {
  return at::in_parallel_region() ? 1 : std::max(at::get_num_threads(), kept_threads);
}

/// at::parallel_for takes no thread count, and changing OpenMP's around it rebuilds the team.
void run_on(int64_t threads, int64_t count, const std::function<void(int64_t, int64_t)>& body) {
  if (threads <= 1) {
    const SerialTorch as_in_a_team;  // Or its sums would depend on the load.
    body(0, count);
    return;
  }
  std::exception_ptr failure;
  const Hooks& hooks = current_hooks();
#pragma omp parallel num_threads(threads)
  {
    const ScopedHooks as_the_caller(hooks);
    const int64_t member = omp_get_thread_num();
    const int64_t team = omp_get_num_threads();
    try {
      body(count * member / team, count * (member + 1) / team);
    } catch (...) {
#pragma omp critical
      failure = std::current_exception();
    }
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace

SerialTorch::SerialTorch() : torch_threads_(at::get_num_threads()), kept_threads_(kept_threads) {
  kept_threads = usable_threads();
  omp_set_num_threads(1);
}

SerialTorch::~SerialTorch() {
  kept_threads = kept_threads_;
  omp_set_num_threads(torch_threads_);
}

void parallel_ranges(int64_t count, int64_t grain,
                     const std::function<void(int64_t, int64_t)>& body) {
  const int64_t threads =
      count < 2 * grain ? 1 : std::min<int64_t>(usable_threads(), count / grain);
  if (threads == 1) {
    body(0, count);
    return;
  }
  run_on(thread_limit != nullptr ? std::min<int64_t>(threads, thread_limit()) : threads, count,
         body);
}

void limit_threads(int (*limit)()) { thread_limit = limit; }

void parallel_tasks(int64_t count, const std::function<void(int64_t)>& task) {
  Claims claims{count, task};
  parallel_ranges(count, 1, std::ref(claims));
}

void parallel_jobs(int64_t count, const std::function<void(int64_t)>& job) {
  Claims claims{count, job};
  run_on(std::min<int64_t>(usable_threads(), count), count, std::ref(claims));
}

}  // namespace emp
