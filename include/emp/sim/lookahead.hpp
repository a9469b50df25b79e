#pragma once

/// A feedback law with a look-ahead. It uses only the game and that law.
///
/// It simulates the law in both seats to the horizon. If that comes close to a collision, it also
/// simulates openings: constant joint controls that are held for a while before the law takes over.
/// Of those that keep the margin it plays the one that changes the players' costs least, and if
/// none does, the one with the largest gap. The choice is deterministic, so two players who both
/// run it agree, even from identical states.
///
/// It plans again whenever the state leaves its prediction, which in self-play is never. A
/// controller that holds one seat then knows that the others do not follow it. So its later plans
/// change only its own controls, and weigh only its own constraints and cost. They take the others
/// to follow the law or to stay idle, whichever explains their last move better.

#include <memory>

#include "emp/sim/simulator.hpp"

namespace emp {

struct LookaheadSettings {
  double margin = 0.05;          ///< The gap that a plan keeps, if any plan can.
  double longest_opening = 0.3;  ///< As a share of the horizon.
  int durations = 6;             ///< Of each opening, from a sixteenth of the longest upward.
  int escapes = 3;               ///< Corners of the control bounds that join the game's guesses.
  double tolerance = 1e-3;       ///< How far a state may leave the plan, as a share of the domain.

  void parameters(const Binder& bind);
};

/// All rows of a call must share a time, and a call at the grid's start begins new plays.
class LookaheadController final : public Controller {
 public:
  /// `seat` is the player whose controls are used, if not all are.
  LookaheadController(const Game& game, const Controller& law, const TimeGrid& grid,
                      const LookaheadSettings& settings, std::optional<int> seat = {});

  struct Plans {
    Tensor openings;         ///< [N, u]. NaN leaves a control to the law.
    Tensor ends;             ///< When each opening ends: [N].
    Tensor are_others_idle;  ///< [N]
    Tensor states;           ///< The prediction: [nodes, N, x].

    void assign(const Tensor& rows, const Plans& plans);
    Plans select(const Tensor& rows) const;
  };

  /// All that one batch of plays leaves behind. A new one begins new plays.
  struct Memory {
    Plans plans;
    States last_states;
    Tensor last_controls;
  };

  /// Any number of threads may call it, each with a memory of its own.
  Tensor controls(const States& at, Memory& memory) const;

  /// With the object's own memory, for one batch of plays at a time.
  Tensor controls(const States& at) const override { return controls(at, own_memory_); }
  void reset() { own_memory_ = {}; }

 private:
  /// The player who has to look after itself in a plan for the rest of the grid, if any.
  std::optional<int> on_its_own(const TimeGrid& rest) const;
  Tensor play(const Plans& plans, const States& at) const;
  Tensor were_others_idle(const Memory& memory, const States& now) const;
  Plans plan(const Tensor& states, const Tensor& are_others_idle, const TimeGrid& rest) const;
  Plans search(const Tensor& states, const Tensor& are_others_idle, const TimeGrid& rest) const;
  Tensor candidate_openings(const Tensor& states, const TimeGrid& rest) const;
  Totals predict(Plans& plans, const Tensor& states, const TimeGrid& rest) const;

  const Game& game_;
  const Controller& law_;
  TimeGrid grid_;
  LookaheadSettings settings_;
  std::optional<int> seat_;
  Tensor guesses_;
  Tensor corners_;
  Tensor tolerances_;
  mutable Memory own_memory_;
};

}  // namespace emp
