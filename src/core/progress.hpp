#pragma once

/// The library's side of `hooks.hpp`.

#include <chrono>
#include <mutex>
#include <string>

#include <fmt/format.h>

#include "emp/core/hooks.hpp"

namespace emp {

/// While it lives, this thread and the parallel loops that it starts report to `hooks`.
class ScopedHooks {
 public:
  explicit ScopedHooks(const Hooks& hooks);
  ~ScopedHooks();
  ScopedHooks(const ScopedHooks&) = delete;
  ScopedHooks& operator=(const ScopedHooks&) = delete;

 private:
  const Hooks* outer_;
};

const Hooks& current_hooks();

void say(Hooks::Level level, const std::string& text);

template <class... Arguments>
void inform(fmt::format_string<Arguments...> text, Arguments&&... arguments) {
  say(Hooks::Level::information, fmt::format(text, std::forward<Arguments>(arguments)...));
}

template <class... Arguments>
void warn(fmt::format_string<Arguments...> text, Arguments&&... arguments) {
  say(Hooks::Level::warning, fmt::format(text, std::forward<Arguments>(arguments)...));
}

bool is_cancelled();
void throw_if_cancelled();

class Stopwatch {
 public:
  double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// Counts a job's work, and reports it.
class Progress {
 public:
  Progress(std::string job, std::int64_t total) : job_(std::move(job)), total_(total) {}
  ~Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  /// Counts finished work. Any thread may call it.
  void advance(std::int64_t amount = 1, std::string_view note = {});

  /// Takes work that was done earlier out of the total.
  void skip(std::int64_t amount) { total_ -= amount; }

 private:
  std::string job_;
  std::int64_t total_;
  std::int64_t done_ = 0;
  Stopwatch clock_;
  std::mutex mutex_;
};

}  // namespace emp
