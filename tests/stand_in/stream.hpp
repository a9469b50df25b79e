#pragma once

/// The stand-in's one stream. Work is done at once, and noted here for counts and captures.

#include <functional>
#include <string>

#include "stand_in/memory.hpp"

namespace emp::stand_in {

struct Work {
  std::string name;
  Allocations used;
  std::function<void()> repeat;  ///< With the same scalars, on the same addresses.
};

void note_launch(Work work);

/// Throws during a capture.
void note_host_wait(const std::string& cause);

/// See Gpu::capture.
std::function<void()> capture_launches(const std::function<void()>& work);

}  // namespace emp::stand_in
