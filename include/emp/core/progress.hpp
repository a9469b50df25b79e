#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <mutex>
#include <string>

namespace indicators {
class ProgressBar;
}

namespace emp {

class Stopwatch {
 public:
  double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// Shows a job's progress and its time left on standard error: a bar on a terminal, and a plain
/// line now and then anywhere else. It is silent when the log is.
class Progress {
 public:
  Progress(std::string job, std::int64_t total);
  ~Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  /// Counts finished work. Any thread may call it.
  void advance(std::int64_t amount = 1, const std::string& note = {});

  /// Takes work that was done earlier out of the total.
  void skip(std::int64_t amount) { total_ -= amount; }

 private:
  std::string job_;
  std::int64_t total_;
  std::int64_t done_ = 0;
  Stopwatch clock_;
  double shown_at_ = 0;
  std::unique_ptr<indicators::ProgressBar> bar_;
  std::mutex mutex_;
};

}  // namespace emp
