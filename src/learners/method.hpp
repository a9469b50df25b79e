#pragma once

#include "core/registry.hpp"
#include "learners/emp/settings.hpp"
#include "learners/learner.hpp"
#include "learners/reach/settings.hpp"

namespace emp {

/// A method for general-sum games, with its settings bound.
struct Method {
  std::function<std::unique_ptr<Learner>(const Setup&)> make_learner;
  /// Whole for the methods that have EMP's networks. For the others, the network and the loop are
  /// set.
  EmpSettings emp;
  bool predicts_safety = true;  ///< Whether it learns the worst constraint value still to come.
  bool is_rehearsed = false;    ///< Whether a GPU must first take a few of its steps.
  std::optional<ReachSettings>
      reach;  ///< For a method that learns worst-case safety, and no equilibrium.
};

struct MethodEntry {
  Method (*bind)(const Binder& config, const Game& game, bool is_paper);
  bool needs_two_players = false;
  bool needs_costs = true;
};

using Methods = Registry<MethodEntry>;

inline constexpr const char* default_method = "emp";

}  // namespace emp
