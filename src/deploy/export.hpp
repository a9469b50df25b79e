#pragma once

#include <string>

#include "emp/core/json.hpp"
#include "emp/run/stored_run.hpp"

namespace emp {

/// The run's controller, or its safety filter, as one C++20 header that needs only the standard
/// library. It holds the runtime, the game's own source and the weights. `certificate` is that of a
/// `metrics.json`, or null. Throws InputError if `name` is no identifier, or if the game's file
/// includes others of its own.
std::string export_header(const StoredRun& run, const std::string& name,
                          const Json& certificate = {});

/// Compiles that header with `emp/deploy/c_interface.hpp` into the cache. Returns the library's
/// path, and all that the Python package must know of the game.
Json export_library(const StoredRun& run, const Json& certificate);

}  // namespace emp
