#pragma once

#include "eval/evaluator.hpp"
#include "learners/reach/policy.hpp"
#include "solvers/level_set.hpp"

namespace emp {

/// A team whose safety is put to the test, with all that plays against it. It refers to its
/// members.
struct Contest {
  const Evaluator& evaluator;
  const ReachPolicy& reach;
  int player;
  const std::optional<LevelSet>& grid;

  const std::vector<int>& team() const { return reach.guard(player).team(); }
  bool is_opposed() const { return std::ssize(team()) < evaluator.game.info().players; }

  /// Those that keep to the assumed bounds: `learned`, `adversarial`, `random`, and `grid` if there
  /// is one. A team of all players meets only the first.
  std::vector<std::string> opponents() const;

  /// `own` in the team's seats. `label` chooses the random opponent's draws.
  Trajectories play(const Controller& own, const std::string& opponent, const Tensor& starts,
                    int64_t label) const;
  Trajectories play(const Controller& own, const Controller& others, const Tensor& starts) const;

  /// The team's in each play: [N]. It is minus infinity for a play that is not finite.
  Tensor least_gaps(const Trajectories& played) const;
};

/// The grid's V at a time, between its snapshots: [N]. States off the grid are moved to its edge.
Tensor grid_values(const GameInfo& info, const LevelSet& grid, double time, const Tensor& states);

}  // namespace emp
