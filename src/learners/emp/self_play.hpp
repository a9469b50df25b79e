#pragma once

#include "emp/sim/simulator.hpp"
#include "learners/emp/networks.hpp"

namespace emp {

/// Draws for `Plays::deviations`: [N, 4]. It is undefined if no player deviates.
struct Deviations {
  Tensor draws;
  double share = 0;
};

struct NetworkPlays {
  Trajectories played;
  Tensor deviation_ends;  ///< [N], in seconds. Undefined if no player deviates.
};

/// The networks' self-play in one kernel, on their device and with today's weights. It refers to
/// the game and to the networks.
class NetworkPlayer {
 public:
  NetworkPlayer(const Game& game, const EmpNetworks& networks, const ControlSettings& settings);

  /// What `simulate` gives for an EmpPolicy, from time 0.
  NetworkPlays operator()(const Tensor& starts, const TimeGrid& grid,
                          const Deviations& deviations = {}) const;

 private:
  const Game& game_;
  std::vector<const ValueNetwork*> branches_;
  std::vector<Tensor> packed_;  ///< One branch's networks after the other's.
  double threshold_;
};

}  // namespace emp
