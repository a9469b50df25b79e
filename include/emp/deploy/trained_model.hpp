#pragma once

/// A run's networks, for a control loop or an analysis.
///
///     const emp::TrainedModel model("runs/case1-emp-fast-seed0");
///     const emp::Answer answer = model.query(/*player=*/0, /*time=*/0.0, state);
///     if (answer.status == emp::QueryStatus::ok) apply(answer.controls);
///
/// The controls are the network's alone. For the look-ahead, give `policy()` to a
/// LookaheadController. Queries may come from several threads at once.

#include <span>

#include "emp/deploy/status.hpp"
#include "emp/run/stored_run.hpp"

namespace emp {

struct Answer {
  QueryStatus status = QueryStatus::invalid;
  double value = 0;   ///< B: the player's cost to go.
  double safety = 0;  ///< A: the largest constraint value still to come. Positive is unsafe.
  std::vector<double> gradient;  ///< Of the value, by the joint state.
  std::vector<double> controls;  ///< The player's own.
};

/// The same for N rows, as tensors on the CPU.
struct Answers {
  std::vector<QueryStatus> statuses;
  Tensor values;     ///< [N]
  Tensor safeties;   ///< [N]
  Tensor gradients;  ///< [N, x]
  Tensor controls;   ///< [N, the player's controls]
};

class TrainedModel {
 public:
  explicit TrainedModel(const std::filesystem::path& run, at::Device device = at::kCPU);
  explicit TrainedModel(const StoredRun& run);

  /// Players count from 0. Throws InputError for a state of the wrong size.
  Answer query(int player, double time, std::span<const double> state) const;
  Answers query(int player, const States& at) const;

  const Game& game() const { return *game_; }
  const Policy& policy() const { return policy_; }

 private:
  /// Where the answers to a batch go.
  struct Targets {
    QueryStatus* statuses;
    double* values;
    double* safeties;
    double* gradients;
    double* controls;
  };
  void answer(int player, std::span<const double> times, std::span<const double> states,
              const Targets& targets) const;
  int num_controls(int player) const;

  std::shared_ptr<const Game> game_;
  EmpPolicy policy_;
  Box domain_;
  Tensor floats_;  ///< Empty. Its type and device are those of a query's inputs.
};

}  // namespace emp
