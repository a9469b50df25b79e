#include "emp/core/progress.hpp"

#include <algorithm>
#include <iostream>
#include <utility>

#include <fmt/format.h>
#include <indicators/progress_bar.hpp>
#include <spdlog/spdlog.h>
#include <unistd.h>

namespace emp {
namespace {

constexpr double seconds_between_redraws = 0.1;
constexpr double seconds_between_lines = 10;

std::string as_clock(double seconds) {
  const auto whole = static_cast<std::int64_t>(seconds);
  return fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

}  // namespace

Progress::Progress(std::string job, std::int64_t total)
    : job_(std::move(job)), total_(std::max<std::int64_t>(total, 1)) {
  if (isatty(STDERR_FILENO) == 1 && spdlog::should_log(spdlog::level::info)) {
    namespace option = indicators::option;
    bar_ = std::make_unique<indicators::ProgressBar>(
        option::BarWidth{20}, option::PrefixText{job_ + " "}, option::Stream{std::cerr});
  }
}

Progress::~Progress() {
  if (bar_ && shown_at_ > 0) std::cerr << "\r\033[K" << std::flush;
}

void Progress::advance(std::int64_t amount, const std::string& note) {
  const std::scoped_lock lock(mutex_);
  done_ += amount;
  const double now = clock_.seconds();
  if (now - shown_at_ < (bar_ ? seconds_between_redraws : seconds_between_lines)) return;
  if (done_ <= 0 || done_ >= total_) return;
  shown_at_ = now;
  const std::int64_t percent = 100 * done_ / total_;
  const double left = now * static_cast<double>(total_ - done_) / static_cast<double>(done_);
  const std::string status =
      fmt::format("{}%, {} left{}{}", percent, as_clock(left), note.empty() ? "" : ", ", note);
  if (bar_) {
    bar_->set_option(indicators::option::PostfixText{status});
    bar_->set_progress(percent);
  } else {
    spdlog::info("{}: {}", job_, status);
  }
}

}  // namespace emp
