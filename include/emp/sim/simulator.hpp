#pragma once

#include <array>
#include <optional>
#include <vector>

#include "emp/sim/controller.hpp"

namespace emp {

/// A window of time, cut into equal control periods.
struct TimeGrid {
  int periods = 1;
  ControlPeriod control_period;
  double start = 0;

  double end() const { return start + periods * control_period.duration; }

  /// The node nearest to `time`.
  int node_at(double time) const {
    return std::clamp(static_cast<int>(std::lround((time - start) / control_period.duration)), 0,
                      periods);
  }

  bool outlasts(double horizon) const { return end() > horizon + control_period.duration / 2; }

  /// The coarsest grid whose periods and integration steps are no longer than those given.
  static TimeGrid covering(double horizon, double period, double integration_step);
};

/// N plays of the game over K control periods.
struct Trajectories {
  TimeGrid grid;
  Tensor times;     ///< [K + 1, N]
  Tensor states;    ///< [K + 1, N, x]
  Tensor controls;  ///< [K, N, u]

  int64_t size() const { return states.size(1); }

  /// The nodes `first`, `first + stride`, ... before `end`, as rows with time as the slow index.
  States nodes(int64_t first, int64_t end, int64_t stride = 1) const;
  States nodes() const { return nodes(0, grid.periods + 1); }

  /// The plays with the given indices.
  Trajectories select(const Tensor& indices) const;
};

/// One controller for each player. The last one also takes every seat after its own.
using PlayerControllers = std::vector<const Controller*>;
inline PlayerControllers self_play(const Controller& controller) { return {&controller}; }

/// `own` in the player's seat, and `others` in the rest.
inline PlayerControllers seat_among(const Controller& own, int player, const Controller& others) {
  PlayerControllers seats(player + 2, &others);
  seats[player] = &own;
  return seats;
}

/// Plays from `starts` [N, x], in their precision and on their device, without waiting for it.
/// `kicks` [K, N, x], if defined, are added to the state at the end of each period.
Trajectories simulate(const Game& game, const PlayerControllers& seats, const Tensor& starts,
                      const TimeGrid& grid, const Tensor& kicks = {});

/// The outcomes of every control period, as K × N rows.
OutcomeTensors period_outcomes(const Game& game, const Trajectories& played,
                               Derivatives derivatives, bool penalty_rises_inside = false);

/// Each player's cost, with the full penalty: [P, N].
Tensor total_costs(const Game& game, const Trajectories& played, const OutcomeTensors& periods);

/// Each player's least gaps in every control period: [P, K, N, constraints].
Tensor period_gaps(const Game& game, const Trajectories& played);

/// The least of those, and of the gaps at the end: [P, N, constraints].
Tensor least_gaps(const Game& game, const Trajectories& played);

/// Totals over each trajectory.
struct Totals {
  Tensor costs;              ///< With the full penalty: [P, N].
  Tensor penalties;          ///< That part of them.
  Tensor worst_constraints;  ///< [P, N]
  Tensor least_gaps;         ///< [P, N, constraints]

  /// Over the players and their constraints: [N]. It is infinite if there are none.
  Tensor least_gap() const {
    return least_gaps.size(2) > 0 ? least_gaps.amin({0, 2})
                                  : least_gaps.new_full(least_gaps.size(1), INFINITY);
  }
  /// [N]. A trajectory that is not finite counts as a collision.
  Tensor collided() const { return least_gap().gt(0).logical_not(); }

  /// The same with one player's constraints alone, or with all for no player.
  Totals guarding(std::optional<int> player) const;
};

Totals totals(const Game& game, const Trajectories& played, const OutcomeTensors& periods);
Totals totals(const Game& game, const Trajectories& played);

}  // namespace emp
