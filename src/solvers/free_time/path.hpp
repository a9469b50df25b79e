#pragma once

/// A solution of a zero-sum game from one start, and the tests that it must pass.
///
/// A small residual is no proof: Pontryagin's conditions also hold on paths that are no
/// equilibrium.

#include <functional>
#include <string_view>

#include "emp/core/tensor_file.hpp"
#include "games/zero_sum/batched.hpp"

namespace emp::zero_sum {

/// The jets of both players' controls at points. See `saddle_controls`.
using ControlLaw = std::function<Tensor(const Tensor& points)>;
ControlLaw exact_controls(const Game& game);

/// In the order of how far an attempt got.
enum class PathStatus : std::uint8_t {
  infeasible,    ///< The game refuses the start.
  diverged,      ///< The conditions do not hold to the tolerance.
  timed_out,     ///< The play did not end.
  ends_early,    ///< The path meets the terminal set before its end, or leaves through it there.
  inadmissible,  ///< The game's `admits` rejects it.
  converged,
};
std::string_view name_of(PathStatus status);

/// The number of even samples of a path, from its start to its end.
inline constexpr int64_t path_samples = 201;
/// A costate may vanish at the end, and leave its control undefined. So controls are read no later
/// than this share of the final time.
inline constexpr double last_share = 1 - 1e-6;

struct Path {
  PathStatus status = PathStatus::infeasible;
  double final_time = NAN;
  double payoff = NAN;    ///< With the running cost.
  double residual = NAN;  ///< The mean square of the conditions' errors.
  int attempts = 0;
  double seconds = 0;
  Tensor points;      ///< [samples, 2n], on the CPU. Undefined if nothing was found.
  Tensor controls;    ///< [samples, u]
  Tensor parameters;  ///< Those of the networks that give the points, if there are any.

  bool has_converged() const { return status == PathStatus::converged; }
};

/// Paths as tensors for a file, and back.
NamedTensors to_tensors(const std::vector<Path>& paths);
std::vector<Path> to_paths(const NamedTensors& tensors);

/// Samples a curve on which the conditions hold, and tests it. `curve` gives the points at shares
/// of the final time.
Path examine(const Game& game, const ControlLaw& law, double final_time,
             const std::function<Tensor(const Tensor& shares)>& curve);

/// The first `attempt(number)` that converges, or else the one that got furthest.
Path first_to_converge(int max_attempts, const std::function<Path(int)>& attempt);

}  // namespace emp::zero_sum
