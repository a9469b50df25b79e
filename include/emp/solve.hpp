#pragma once

/// A game's equilibria from given starts, by a classical solver and with no network.
///
///     const emp::Tensor starts = emp::stack_points({{16, 20, 18, 22}});
///     const auto [solutions, verdict] = emp::solve(emp::load_config("case1"), {.starts = starts});
///     const emp::Tensor values = solutions.costs_to_go.select(1, 0);  // [starts, players]
///
/// The usual mistake is to average over all rows: those that `is_solved()` leaves out hold NaN.

#include "emp/config/config.hpp"
#include "emp/core/errors.hpp"
#include "emp/core/hooks.hpp"
#include "emp/eval/verdict.hpp"
#include "emp/solvers/solutions.hpp"

namespace emp {

struct SolveOptions {
  std::string solver;  ///< `bvp`, `ilq` or `levelset`. Empty takes the ground truth's.
  Tensor starts;       ///< [N, x]. Undefined takes the test starts.
  Hooks hooks;
};

struct SolveResult {
  Solutions solutions;
  Verdict verdict;
};

/// Throws InputError for a fault in the config, the game or the starts, and Cancelled.
SolveResult solve(const Config& config, const SolveOptions& options = {});

}  // namespace emp
