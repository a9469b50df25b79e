#include "games/active_costates.hpp"

#include "games/derivatives.hpp"

namespace emp {
namespace {

constexpr int sparsity_probes = 2048;

/// The sum of |∂f/∂z| over the domain, which is zero only where f never depends on z.
RowMatrix jacobian_pattern(const Game& game) {
  const GameInfo& info = game.info();
  const RandomStream random(Purpose::checks);
  const std::vector<double> no_costates(info.players * info.num_states());
  LocalDerivatives local(game);
  RowMatrix pattern = RowMatrix::Zero(local.jacobian.rows(), local.jacobian.cols());
  for (int probe = 0; probe < sparsity_probes; ++probe) {
    local.expand(random.fork(0).uniform(probe, 0, info.horizon),
                 info.domain.sample(random.fork(1), probe).data(),
                 info.controls.sample(random.fork(2), probe).data(), no_costates.data(),
                 Order::first);
    pattern += local.jacobian.cwiseAbs();
  }
  return pattern;
}

}  // namespace

std::vector<int> find_active_costates(const Game& game) {
  const GameInfo& info = game.info();
  const int states = info.num_states();
  const RowMatrix pattern = jacobian_pattern(game);
  std::vector<int> active;
  for (int player = 0; player < info.players; ++player) {
    // A costate matters exactly if the player can move its state.
    Eigen::VectorXd is_moved = Eigen::VectorXd::Zero(pattern.cols());
    for (int k = 0; k < info.num_controls(); ++k)
      is_moved[states + k] = info.control_owners[k] == player ? 1 : 0;
    for (int pass = 0; pass < states; ++pass)
      is_moved.head(states) = ((pattern * is_moved).array() != 0).cast<double>();
    for (int i = 0; i < states; ++i) {
      if (is_moved[i] != 0) active.push_back(player * states + i);
    }
  }
  return active;
}

}  // namespace emp
