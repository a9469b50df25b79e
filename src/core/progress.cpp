#include "core/progress.hpp"

#include <utility>

#include "emp/core/errors.hpp"

namespace emp {
namespace {

thread_local const Hooks* scoped_hooks = nullptr;

}  // namespace

ScopedHooks::ScopedHooks(const Hooks& hooks) : outer_(std::exchange(scoped_hooks, &hooks)) {}
ScopedHooks::~ScopedHooks() { scoped_hooks = outer_; }

const Hooks& current_hooks() {
  static const Hooks none;
  return scoped_hooks != nullptr ? *scoped_hooks : none;
}

void say(Hooks::Level level, const std::string& text) {
  if (current_hooks().message) current_hooks().message(level, text);
}

bool is_cancelled() { return current_hooks().is_cancelled && current_hooks().is_cancelled(); }

void throw_if_cancelled() {
  if (is_cancelled()) throw Cancelled();
}

Progress::~Progress() {
  if (done_ > 0 && done_ < total_) advance(total_ - done_);
}

void Progress::advance(std::int64_t amount, std::string_view note) {
  if (!current_hooks().progress) return;
  const std::scoped_lock lock(mutex_);
  done_ += amount;
  current_hooks().progress({job_, note, done_, total_, clock_.seconds()});
}

}  // namespace emp
