#pragma once

/// Starting points for the collocation.
///
/// Newton's method cannot cross a stiff penalty from a rough guess, and descent can. So each guess
/// first descends on the summed cost with half of each player's penalty. Where the players share
/// their penalty and are otherwise apart, that is the game's potential and its minima are
/// equilibria. In any game it is a lower bound on the summed values nearby.

#include "emp/solvers/bvp.hpp"
#include "solvers/pontryagin.hpp"

namespace emp {

struct Seed {
  RowMatrix controls;  ///< A row for each of a few equal periods.
  double potential = 0;
};

/// The controls that cost least at the start, held throughout.
Seed idle_seed(const Game& game, const BvpSettings& settings, const Eigen::VectorXd& start);

/// One of the game's guesses, and then those controls if the horizon is long.
Seed opening_seed(const Game& game, const BvpSettings& settings, const Eigen::VectorXd& start,
                  const std::vector<double>& guess);

Seed descend(const Game& game, const BvpSettings& settings, const Eigen::VectorXd& start,
             Seed seed);

/// The game's guesses after their descent, with the least potential first.
std::vector<Seed> descended_guesses(const Game& game, const BvpSettings& settings,
                                    const Eigen::VectorXd& start);

/// The seed's states and costates, on a mesh that is dense where the costates change.
Spline first_guess(const Game& game, const BvpSettings& settings, const PontryaginSystem& system,
                   const Eigen::VectorXd& start, const Seed& seed);

}  // namespace emp
