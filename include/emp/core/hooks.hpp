#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

namespace emp {

/// How a long call keeps in touch with its caller. Each hook may be empty, and may be called from
/// any of the call's threads. The library itself prints nothing.
struct Hooks {
  struct Progress {
    std::string_view job;   ///< Such as "training".
    std::string_view note;  ///< Such as the stage.
    std::int64_t done = 0;
    std::int64_t total = 0;  ///< A job's last report has done as much, however it ended.
    double seconds = 0;      ///< Since the job began.
  };
  enum class Level : std::uint8_t { information, warning };

  std::function<void(const Progress&)> progress;
  std::function<void(Level, std::string_view)> message;
  /// Once it returns true, the call saves its checkpoint if it has one, and throws Cancelled.
  std::function<bool()> is_cancelled;
};

}  // namespace emp
