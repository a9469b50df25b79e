#pragma once

#include "eval/evaluation.hpp"
#include "solvers/bvp.hpp"

namespace emp {

inline TruthSolver default_truth(const Game& game) {
  return {.solver = std::make_shared<BvpSolver>(game, BvpSettings())};
}

}  // namespace emp
