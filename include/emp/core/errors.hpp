#pragma once

#include <stdexcept>

namespace emp {

/// A fault in what the user gave us. Apps exit with status 2 for it, and 1 for any other failure.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Thrown once `Hooks::is_cancelled` has returned true.
class Cancelled : public std::runtime_error {
 public:
  Cancelled() : runtime_error("cancelled") {}
};

}  // namespace emp
