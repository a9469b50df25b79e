#pragma once

/// `game.source`: games and loss terms that are compiled when a config names them.

#include "emp/config/config.hpp"

namespace emp {

/// Compiles each file unless the cache has it, and registers what it holds. Throws InputError for a
/// file that is missing or does not compile.
void load_sources(const Config& config);

/// In a CUDA build, does the same for the device code of the games that were loaded.
void load_device_code();

}  // namespace emp
