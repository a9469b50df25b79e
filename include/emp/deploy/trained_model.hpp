#pragma once

#include <span>

#include "emp/deploy/status.hpp"
#include "emp/run/stored_run.hpp"
#include "emp/sim/lookahead.hpp"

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

/// Queries may come from several threads at once.
class TrainedModel {
 public:
  explicit TrainedModel(const std::filesystem::path& run, at::Device device = at::kCPU);
  explicit TrainedModel(StoredRun run);

  /// Players count from 0. Throws InputError for a state of the wrong size, and for a method other
  /// than EMP and EHPINN.
  Answer query(int player, double time, std::span<const double> state) const;
  Answers query(int player, const States& at) const;

  /// The default controller, with the run's own settings. It refers to this model. `seat` is your
  /// player, if the others do not run it too.
  LookaheadController controller(std::optional<int> seat = {}) const;

  /// Writes `config.yaml` and `model.pt`, which the apps take as a run. Throws InputError unless
  /// the folder is new or empty.
  void save(const std::filesystem::path& folder) const;

  const Game& game() const { return *run_.game; }
  const Policy& policy() const { return *run_.policy; }
  const StoredRun& run() const { return run_; }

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

  StoredRun run_;
  Box domain_;
  Tensor floats_;  ///< Empty. Its type and device are those of a query's inputs.
};

}  // namespace emp
