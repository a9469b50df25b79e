#pragma once

#include "learners/emp/networks.hpp"

namespace emp {

/// How the networks do on their own rollouts. No ground truth is involved.
struct Validation {
  int64_t collisions = 0;
  double cost = 0;              ///< The mean over starts of the summed cost, with the full penalty.
  double bellman_residual = 0;  ///< B's mean absolute residual, per second.

  NamedNumbers figures;  ///< All three, for the log.
};

class Validator {
 public:
  Validator(std::shared_ptr<const Game> game, const EmpSettings& settings,
            const RandomStream& random, const at::TensorOptions& options);

  Validation operator()(const EmpNetworks& networks) const;

 private:
  std::shared_ptr<const Game> game_;
  EmpSettings settings_;
  Tensor starts_;
};

/// The refinement's fine grid, which has an even number of periods.
TimeGrid fine_grid(const GameInfo& info, const EmpSettings& settings);

}  // namespace emp
