#pragma once

#include <stdexcept>

namespace emp {

/// A fault in what the user gave us. Apps exit with status 2 for it, and 1 for any other failure.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Thrown after SIGINT or SIGTERM, once the checkpoint is on disk.
class Interrupted : public std::runtime_error {
 public:
  Interrupted(int number, const std::string& message) : runtime_error(message), signal(number) {}
  int signal;
};

}  // namespace emp
