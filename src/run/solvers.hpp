#pragma once

#include "run/experiment.hpp"

namespace emp {

/// Columns [N] by name.
using Columns = std::vector<std::pair<std::string, Tensor>>;

struct Solved {
  Solutions solutions;
  Json metrics;
  Columns more;                  ///< What only this solver says of each start.
  std::optional<LevelSet> grid;  ///< With it, the solutions have no trajectories.
};

struct SolverEntry {
  Solved (*solve)(const Experiment& experiment, const Tensor& starts);
  void (*check)(const Experiment& experiment) = nullptr;  ///< Refuses what it cannot solve.
  bool needs_costs = true;
};

using Solvers = Registry<SolverEntry>;

/// Throws InputError for a name that is not registered, or a solver that cannot take this game.
const SolverEntry& solver_for(const Experiment& experiment, const std::string& name);

}  // namespace emp
