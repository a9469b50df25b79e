#pragma once

#include "core/matrix.hpp"
#include "emp/games/game.hpp"

namespace emp {

/// The jet of each player's terminal cost at one state, a row for each player.
inline RowMatrix terminal_jets(const Game& game, const double* state) {
  RowMatrix jets(game.info().players, jet::gradient + game.info().num_states());
  game.run({}, TerminalCosts<double>{{state}, {jets.data(), jets.cols()}});
  return jets;
}

enum class Order : std::uint8_t { first, second };

/// A game's derivatives at one point, by z = (x, u), as Eigen matrices. See `Expansion`.
class LocalDerivatives {
 public:
  explicit LocalDerivatives(const Game& game)
      : dynamics(game.info().num_states()),
        jacobian(dynamics.size(), dynamics.size() + game.info().num_controls()),
        costs(game.info().players),
        gradients(game.info().players, jacobian.cols()),
        game_(game),
        hessians_(game.info().players * jacobian.cols(), jacobian.cols()) {}

  void expand(double time, const double* state, const double* controls, const double* costates,
              Order order) {
    game_.expand({time, state, controls, costates, dynamics.data(), jacobian.data(), costs.data(),
                  gradients.data(), order == Order::second ? hessians_.data() : nullptr});
  }

  /// Of the player's Hamiltonian, after an expansion to second order.
  auto hessian(int player) const {
    return hessians_.middleRows(player * hessians_.cols(), hessians_.cols());
  }

  Eigen::VectorXd dynamics;
  RowMatrix jacobian;
  Eigen::VectorXd costs;
  RowMatrix gradients;  ///< Of each player's Hamiltonian.

 private:
  const Game& game_;
  RowMatrix hessians_;
};

}  // namespace emp
