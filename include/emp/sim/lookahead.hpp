#pragma once

/// A feedback law with a look-ahead. It uses only the game and that law.
///
/// It simulates the law in every seat to the horizon. If that comes close to a collision, it also
/// simulates openings: constant joint controls that are held for a while before the law takes over.
/// The choice is deterministic, so players who all run it agree, even from identical states.
/// `docs/controllers.md` gives the rules. This class runs the runtime's look-ahead on tensors.

#include <memory>

#include "emp/runtime/lookahead_data.hpp"
#include "emp/sim/simulator.hpp"

namespace emp {

class PlainGame;

/// Each row is a play, which begins with a call at time 0. It refers to the game and to the law,
/// which several threads may call at once.
class LookaheadController final : public Controller {
 public:
  /// It plans in the grid's control periods. In a receding game, a grid that outlasts the horizon
  /// makes it recede. `seat` is the player whose controls are used, if not all are.
  LookaheadController(const Game& game, const Controller& law, const TimeGrid& grid,
                      const LookaheadSettings& settings, std::optional<int> seat = {});

  /// All that one batch of plays leaves behind. A new one begins new plays.
  struct Memory {
    std::vector<PlayProgress> progress;
    std::vector<double> numbers;
  };

  /// Any number of threads may call it, each with a memory of its own.
  Tensor controls(const States& at, Memory& memory) const;

  /// With the object's own memory, for one batch of plays at a time.
  Tensor controls(const States& at) const override { return controls(at, own_memory_); }
  void reset() { own_memory_ = {}; }

 private:
  const Game& game_;
  std::shared_ptr<const PlainGame> physics_;
  std::shared_ptr<const runtime::Law> law_;
  LookaheadSettings settings_;
  std::optional<int> seat_;
  mutable Memory own_memory_;
};

}  // namespace emp
