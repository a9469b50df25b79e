#pragma once

#include <csignal>
#include <stdexcept>
#include <string>

namespace emp {

/// Ends an app with 128 plus the signal's number.
class Interrupted : public std::runtime_error {
 public:
  Interrupted(int number, const std::string& message) : runtime_error(message), signal(number) {}
  int signal;
};

/// While it lives, the first SIGINT or SIGTERM only sets a flag, so that a checkpoint can be saved.
/// A signal that nobody has taken by its end is raised again.
class StopSignals {
 public:
  StopSignals();
  ~StopSignals();
  StopSignals(const StopSignals&) = delete;
  StopSignals& operator=(const StopSignals&) = delete;

  static bool is_pending();
  /// Clears the flag, and returns the signal's number.
  static int take();

 private:
  struct sigaction earlier_interrupt_{};
  struct sigaction earlier_terminate_{};
};

}  // namespace emp
