#pragma once

#include <string>

#include "emp/core/hooks.hpp"

namespace emp {

/// Hooks that write messages and progress to standard error: a bar on a terminal, and a plain line
/// now and then anywhere else. They cancel when StopSignals has a signal.
Hooks terminal_hooks(const std::string& app, bool is_quiet);

}  // namespace emp
