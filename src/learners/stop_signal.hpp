#pragma once

namespace emp {

/// Whether a SIGINT or SIGTERM waits for the next `Checkpoint::save_if_due`. Any thread may ask.
bool is_stop_pending();

}  // namespace emp
