#pragma once

#include "emp/run/stored_run.hpp"
#include "support/support.hpp"

namespace emp {

/// Untrained networks, shaken so that A takes both signs.
StoredRun random_run(const std::string& name, const Overrides& overrides = {});

}  // namespace emp
