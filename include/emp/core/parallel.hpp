#pragma once

#include <functional>

#include "emp/core/portable.hpp"

namespace emp {

/// Calls `body(begin, end)` on equal shares of [0, count), each of at least `grain` items.
/// The number of threads may vary, so results must not depend on the shares.
void parallel_ranges(int64_t count, int64_t grain,
                     const std::function<void(int64_t, int64_t)>& body);

/// Calls `task(i)` for each i in [0, count). Threads claim tasks one by one, so their cost may
/// vary.
void parallel_tasks(int64_t count, const std::function<void(int64_t)>& task);

/// The same on all threads, whatever else runs. It is for tasks of milliseconds or more, where a
/// thread that shares its core still helps.
void parallel_jobs(int64_t count, const std::function<void(int64_t)>& job);

/// For an app: the first two ask `limit` how many threads they may use just now.
void limit_threads(int (*limit)());

}  // namespace emp
