#pragma once

#include <functional>
#include <string>

#include "core/progress.hpp"

namespace emp {

/// The warnings that `action` gives, a line each.
inline std::string warnings_of(const std::function<void()>& action) {
  std::string text;
  const Hooks hooks{.message = [&](Hooks::Level level, std::string_view message) {
    if (level == Hooks::Level::warning) text += std::string(message) + "\n";
  }};
  const ScopedHooks listening(hooks);
  action();
  return text;
}

}  // namespace emp
