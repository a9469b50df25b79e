#pragma once

#include <chrono>

namespace emp {

/// Watches how many of this process's cores other programs leave to it.
class FreeCores {
 public:
  /// As it was over the last tenth of a second or more, and at least 1.
  int count();

 private:
  struct Reading {
    std::chrono::steady_clock::time_point time = std::chrono::steady_clock::now();
    int cores = 0;
    int others_running = 0;     ///< At this moment, on any core.
    double others_seconds = 0;  ///< Of processor time on those cores, since the machine started.
  };
  static Reading read();

  Reading last_ = read();
  int count_ = last_.cores - last_.others_running;
};

}  // namespace emp
