#include "process/terminal.hpp"

#include <iostream>
#include <map>
#include <mutex>

#include <fmt/format.h>
#include <indicators/progress_bar.hpp>
#include <spdlog/sinks/stdout_color_sinks.h>
#include <spdlog/spdlog.h>
#include <unistd.h>

#include "process/stop_signals.hpp"

namespace emp {
namespace {

class ProgressDisplay {
 public:
  void show(const Hooks::Progress& progress) {
    const std::scoped_lock lock(mutex_);
    double& shown_at = shown_at_[std::string(progress.job)];
    if (progress.done >= progress.total) {
      if (std::exchange(shown_at, 0) > 0 && has_bar_) std::cerr << "\r\033[K" << std::flush;
      return;
    }
    if (progress.done <= 0 || progress.seconds - shown_at < (has_bar_ ? 0.1 : 10)) return;
    shown_at = progress.seconds;
    const std::int64_t percent = 100 * progress.done / progress.total;
    const auto left = static_cast<std::int64_t>(
        progress.seconds * static_cast<double>(progress.total - progress.done) /
        static_cast<double>(progress.done));
    const std::string status =
        fmt::format("{}%, {}:{:02}:{:02} left{}{}", percent, left / 3600, left / 60 % 60, left % 60,
                    progress.note.empty() ? "" : ", ", progress.note);
    if (has_bar_) {
      bar_.set_option(indicators::option::PrefixText{fmt::format("{} ", progress.job)});
      bar_.set_option(indicators::option::PostfixText{status});
      bar_.set_progress(percent);
    } else {
      spdlog::info("{}: {}", progress.job, status);
    }
  }

 private:
  bool has_bar_ = isatty(STDERR_FILENO) == 1;
  indicators::ProgressBar bar_{indicators::option::BarWidth{20},
                               indicators::option::Stream{std::cerr}};
  std::map<std::string, double> shown_at_;  ///< By job, since one may run within another.
  std::mutex mutex_;
};

}  // namespace

Hooks terminal_hooks(const std::string& app, bool is_quiet) {
  spdlog::set_default_logger(spdlog::stderr_color_mt(app));
  spdlog::set_pattern("%^%l%$: %v");
  spdlog::set_level(is_quiet ? spdlog::level::warn : spdlog::level::info);
  Hooks hooks{.message =
                  [](Hooks::Level level, std::string_view text) {
                    spdlog::log(
                        level == Hooks::Level::warning ? spdlog::level::warn : spdlog::level::info,
                        text);
                  },
              .is_cancelled = StopSignals::is_pending};
  if (!is_quiet)
    hooks.progress = [display = std::make_shared<ProgressDisplay>()](
                         const Hooks::Progress& progress) { display->show(progress); };
  return hooks;
}

}  // namespace emp
