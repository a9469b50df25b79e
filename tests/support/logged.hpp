#pragma once

#include <functional>
#include <memory>
#include <sstream>
#include <string>

#include <c10/util/ScopeExit.h>
#include <spdlog/sinks/ostream_sink.h>
#include <spdlog/spdlog.h>

namespace emp {

/// The warnings that `action` logs.
inline std::string warnings_of(const std::function<void()>& action) {
  std::ostringstream text;
  const auto restore = c10::make_scope_exit(
      [usual = spdlog::default_logger()] { spdlog::set_default_logger(usual); });
  spdlog::set_default_logger(std::make_shared<spdlog::logger>(
      "test", std::make_shared<spdlog::sinks::ostream_sink_mt>(text)));
  spdlog::default_logger()->set_level(spdlog::level::warn);
  action();
  return text.str();
}

}  // namespace emp
