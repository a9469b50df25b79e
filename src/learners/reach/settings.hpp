#pragma once

#include "emp/games/game.hpp"
#include "learners/settings.hpp"

namespace emp {

struct ReachSettings {
  CommonSettings common;
  std::vector<int> players;  ///< Those whose value is learned, from 0.
  std::vector<int> allies;
  Box assumed;          ///< The bounds of a control in an opponent's hands.
  double gap_size = 1;  ///< The mean least gap at the starts.
  double period = 0;
  double integration_step = 0;
  int trajectories = 256;
  int every = 16;
  int states = 1280;
  double curriculum = 0.3;
  double gradient_weight = 0.03;
  double over_prediction = 1;
  double margin = 0;
  double rate = 0;

  static ReachSettings from(const Binder& bind, const Game& game);

  /// The player and its allies, in order.
  std::vector<int> team_of(int player) const;
};

}  // namespace emp
