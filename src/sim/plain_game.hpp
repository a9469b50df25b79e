#pragma once

/// The library's side of the runtime.

#include "emp/sim/simulator.hpp"
#include "runtime/law.hpp"

namespace emp {

/// A game as the runtime's `physics`. It refers to the game.
class PlainGame {
 public:
  /// Without `may_recede`, even a receding game ends at its horizon.
  explicit PlainGame(const Game& game, const ControlPeriod& period = {}, bool may_recede = true);
  PlainGame(const PlainGame&) = delete;
  PlainGame& operator=(const PlainGame&) = delete;

  template <class Query>
  void run(int64_t rows, const Query& query) const {
    game_.run(Launch{.rows = rows, .is_serial = true}, query);
  }

  runtime::Facts facts;

 private:
  const Game& game_;
  std::vector<std::vector<double>> arrays_;
};

/// This thread's working memory, until its next call. No two uses of one `owner` may nest.
template <class Owner>
runtime::Scratch thread_scratch(int64_t bytes) {
  thread_local std::vector<std::byte> memory;
  memory.resize(std::max<std::size_t>(memory.size(), bytes));
  return runtime::Scratch(memory);
}

/// Some rows of a batch, as contiguous doubles on the CPU.
struct PlainRows {
  int64_t first;
  int count;
  const double* times;
  const double* states;
  double* controls;
};

/// Runs `body` on parts of the rows, on threads. Returns the controls, which begin as `initial` if
/// that is defined, with the type and device of the states.
Tensor on_plain_rows(const Game& game, const States& at, const Tensor& initial,
                     const std::function<void(const PlainRows&)>& body);

/// The same with `body(row, time, state, controls)`.
Tensor for_each_state(const Game& game, const States& at, const Tensor& initial,
                      const std::function<void(int64_t, double, const double*, double*)>& body);

/// The law that a controller plays, for the runtime. It refers to both arguments.
std::shared_ptr<const runtime::Law> plain_law(const Game& game, const Controller& controller);

/// A controller that plays `law`. All rows of a call must share a time. It refers to the game.
FeedbackLaw controller_of(const Game& game, std::shared_ptr<const runtime::Law> law, bool recedes);

}  // namespace emp
