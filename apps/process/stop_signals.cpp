#include "process/stop_signals.hpp"

#include <atomic>

namespace emp {
namespace {

std::atomic<int> pending_signal = 0;

}  // namespace

StopSignals::StopSignals() {
  struct sigaction action{};
  action.sa_handler = [](int signal) { pending_signal = signal; };
  action.sa_flags = SA_RESTART;
  sigaction(SIGTERM, &action, &earlier_terminate_);
  action.sa_flags |= static_cast<int>(SA_RESETHAND);  // A second Ctrl-C does not wait.
  sigaction(SIGINT, &action, &earlier_interrupt_);
}

StopSignals::~StopSignals() {
  sigaction(SIGINT, &earlier_interrupt_, nullptr);
  sigaction(SIGTERM, &earlier_terminate_, nullptr);
  if (const int signal = take()) std::raise(signal);
}

bool StopSignals::is_pending() { return pending_signal != 0; }
int StopSignals::take() { return pending_signal.exchange(0); }

}  // namespace emp
