#pragma once

namespace emp {

class Binder;

struct LookaheadSettings {
  double margin = 0.05;          ///< The gap that a plan keeps, if any plan can.
  double longest_opening = 0.3;  ///< As a share of the horizon.
  int durations = 6;             ///< Of each opening, from a sixteenth of the longest upward.
  int escapes = 3;               ///< Corners of the control bounds that join the game's guesses.
  double tolerance = 1e-3;       ///< How far a state may leave the plan, as a share of the domain.

  void parameters(const Binder& bind);
};

/// What the look-ahead remembers of one play, apart from its vectors.
struct PlayProgress {
  bool has_begun = false;
  bool has_strayed = false;     ///< The state has left a plan.
  bool others_deviate = false;  ///< They have been seen not to play their part.
  int searches = 0;             ///< Those in a row that found no safe plan.
  double time = 0;              ///< Of the last call.
  double planned_at = 0;
  double opening_ends = 0;
  double planned_gap = 0;  ///< The least gap that the plan foresees.
};

}  // namespace emp
