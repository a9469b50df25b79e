#pragma once

#include <string>

#include "commands/commands.hpp"

namespace emp::bench {

/// Times the fused operation and the training step against their references, as tables.
CommandResult run_benchmarks(const CommandOptions& options);

}  // namespace emp::bench
