#pragma once

/// The search for a game's equilibria from one start, on a coarse grid.
///
/// It first solves the game without its penalty. That free play's gains hold any other play near
/// it, so the rest are written as what they add to its controls. Each way of passing is then an
/// offset: the opposite one passes on the other side, and random ones find the remaining ways.
/// Every offset is of a size that the game's costs pay for, and is improved by descent.

#include "solvers/bvp.hpp"
#include "solvers/descent.hpp"

namespace emp {

/// The controls that cost least.
Eigen::RowVectorXd idle_controls_at(const Game& game, double time, const Eigen::RowVectorXd& state);

/// With those at each state.
Play idle_play(const Game& game, const Eigen::VectorXd& start, int periods, int substeps);

/// An equilibrium of the game without its penalty.
Play free_play(const Game& game, const BvpSettings& settings, const Eigen::VectorXd& start);

/// The equilibrium that an opening with these constant joint controls leads to.
Play settle_guess(const Game& game, const BvpSettings& settings, const Eigen::VectorXd& start,
                  const std::vector<double>& guess);

/// Distinct plays near open-loop equilibria, with the least summed cost first.
std::vector<Play> search_equilibria(const Game& game, const BvpSettings& settings,
                                    const Eigen::VectorXd& start);

}  // namespace emp
