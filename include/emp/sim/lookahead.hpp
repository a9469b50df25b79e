#pragma once

/// A feedback law with a look-ahead. It uses only the game and that law.
///
/// It simulates the law in both seats to the horizon. If that comes close to a collision, it also
/// simulates openings: constant joint controls that are held for a while before the law takes over.
/// It plays the safe one with the least summed cost, or else the one with the largest gap. The
/// choice is deterministic, so two players who both run it agree, even from identical states.
///
/// By default its first plan always has that search. A smooth law hesitates where two ways of
/// passing cost about the same, and an opening commits to the cheaper.
///
/// It plans again whenever the state leaves its prediction, which in self-play is never.

#include <memory>

#include "emp/sim/simulator.hpp"

namespace emp {

struct LookaheadSettings {
  double margin = 0.05;  ///< A predicted gap below this, or a positive c, starts a search.
  bool always_searches_first = true;  ///< The first plan then has a search, close or not.
  double longest_opening = 0.3;       ///< As a share of the horizon.
  int durations = 6;                  ///< Of each opening, from a sixteenth of the longest upward.
  int escapes = 3;          ///< Corners of the control bounds that join the game's guesses.
  double tolerance = 1e-3;  ///< How far a state may leave the plan, as a share of the domain.

  void parameters(const Binder& bind);
};

/// It remembers a plan for each row, so one object serves one batch of plays, on one thread. All
/// rows of a call must share a time.
class LookaheadController final : public Controller {
 public:
  LookaheadController(const Game& game, const Controller& law, const TimeGrid& grid,
                      const LookaheadSettings& settings);

  Tensor controls(const States& at) const override;

 private:
  struct Plans {
    Tensor openings;  ///< [N, u]
    Tensor ends;      ///< When each opening ends: [N].
    Tensor states;    ///< The prediction: [nodes, N, x].

    void assign(const Tensor& rows, const Plans& plans);
    Plans select(const Tensor& rows) const;
  };

  Plans plan(const Tensor& states, const TimeGrid& rest) const;
  Plans search(const Tensor& states, const TimeGrid& rest) const;
  Tensor candidate_openings(const Tensor& states, const TimeGrid& rest) const;
  Totals predict(Plans& plans, const Tensor& states, const TimeGrid& rest) const;

  const Game& game_;
  const Controller& law_;
  TimeGrid grid_;
  LookaheadSettings settings_;
  Tensor guesses_;
  Tensor corners_;
  Tensor tolerances_;
  mutable Plans plans_;
};

}  // namespace emp
