#pragma once

/// The zero-sum games' equilibria as formulas. They share no code with the games or the solvers.

#include "run/zero_sum/experiment.hpp"
#include "support/support.hpp"

namespace emp::zero_sum {

struct ClosedForm {
  double final_time = 0;
  double payoff = 0;
  std::function<std::vector<double>(double)> state;  ///< The game's own, at a time.
};

/// For the game's default parameters. `speed` is the lake's.
ClosedForm closed_form(const std::string& game, const std::vector<double>& start,
                       double speed = 0.25);

/// Whether the path converged, with its final time, payoff and states all within `tolerance`.
testing::AssertionResult matches(const GameInfo& info, const Path& path, const ClosedForm& exact,
                                 double tolerance);

Experiment test_experiment(const std::string& name, const Overrides& overrides = {});
/// Runs the experiment's method on its own starts.
Learned solve(const Experiment& experiment);

}  // namespace emp::zero_sum
