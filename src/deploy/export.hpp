#pragma once

#include <string>

#include "emp/run/stored_run.hpp"

namespace emp {

/// The run's network controller as one C++20 header that needs only the standard library. It holds
/// the game's own source, the weights, and `name::query`. Throws InputError if `name` is no
/// identifier, or if the game's file includes others of its own.
std::string export_header(const StoredRun& run, const std::string& name);

}  // namespace emp
