#include "emp/sim/lookahead.hpp"

#include "emp/core/errors.hpp"
#include "runtime/lookahead.hpp"
#include "sim/plain_game.hpp"

namespace emp {

void LookaheadSettings::parameters(const Binder& bind) {
  bind("margin", margin, non_negative, "The gap that a plan keeps, if any plan can.");
  bind("longest_opening", longest_opening, {.lowest = 0, .highest = 1, .excludes_lowest = true},
       "The longest opening, as a share of the horizon.");
  bind("durations", durations, {1, 100},
       "The number of durations of each opening, from a sixteenth of the longest upward.");
  bind("escapes", escapes, {0, 64},
       "The number of corners of the control bounds that join the game's guesses as openings.");
  bind("tolerance", tolerance, positive,
       "How far a state may leave the plan before it plans again, as a share of the domain.");
}

LookaheadController::LookaheadController(const Game& game, const Controller& law,
                                         const TimeGrid& grid, const LookaheadSettings& settings,
                                         std::optional<int> seat)
    : game_(game),
      physics_(std::make_shared<PlainGame>(game, grid.control_period,
                                           grid.outlasts(game.info().horizon))),
      law_(emp::plain_law(game, law)),
      settings_(settings),
      seat_(seat) {
  if (seat && (*seat < 0 || *seat >= game.info().players))
    throw InputError("the game has no player " + std::to_string(*seat) + ", counted from 0");
}

Tensor LookaheadController::controls(const States& at, Memory& memory) const {
  using Lookahead = runtime::Lookahead<PlainGame>;
  const runtime::Facts& facts = physics_->facts;
  const int64_t size = runtime::PlayMemory::size(facts);
  if (std::ssize(memory.progress) != at.size() || std::ssize(memory.numbers) != at.size() * size)
    memory = {std::vector<PlayProgress>(at.size()), std::vector<double>(at.size() * size)};
  const Lookahead lookahead{*physics_, *law_, settings_, seat_.value_or(runtime::every_seat)};
  const int64_t bytes = Lookahead::bytes(facts, settings_) + law_->bytes();
  return for_each_state(
      game_, at, {}, [&](int64_t row, double time, const double* state, double* controls) {
        lookahead.act(time, state, {facts, memory.progress[row], &memory.numbers[row * size]},
                      controls, thread_scratch<Lookahead>(bytes));
      });
}

}  // namespace emp
