#pragma once

#include <vector>

namespace emp {

class Game;

/// A game's sizes as round numbers. Defaults are written for a horizon of about 3, costs of about
/// 10 and gaps of about 30, and are scaled by these, so a game may be in any units.
struct Units {
  double time = 1;
  double cost = 1;
  std::vector<double> gaps;  ///< For each constraint.
  /// The time in which a gap changes by its scale, or the dynamics' fastest mode plays out.
  double pace = 1;
  /// Whether g at the starts is far larger than the costs that play incurs.
  bool is_terminal_cost_stiff = false;
};

/// From a rough search for cheap, safe plays. It reads neither the penalty nor c, which depend on
/// it.
Units measure_units(const Game& game);

/// What sets the units, for one play. Costs are summed over the players, without the penalty.
struct PlaySizes {
  std::vector<double> start;
  double running_cost = 0;
  double cost = 0;
  double effort = 0;  ///< The part of the running cost that idle controls would save.
};

/// From equilibria, which give the cost to within a factor of two.
Units measure_units(const Game& game, const std::vector<PlaySizes>& equilibria);

/// From the rates over the domain. It is at most a 25th of the horizon, and at least a 2,500th.
double measure_pace(const Game& game);

}  // namespace emp
