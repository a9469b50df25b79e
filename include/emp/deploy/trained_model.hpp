#pragma once

#include <span>

#include "emp/run/stored_run.hpp"
#include "emp/runtime/status.hpp"
#include "emp/sim/lookahead.hpp"

namespace emp {

namespace runtime {
struct AnswerRows;
}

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

  /// For a run of the method `reach`: the least gap to come for each row, if the player does its
  /// best and the others their worst. Throws InputError for another method, and for a player whose
  /// value was not learned.
  Tensor safety_values(int player, const States& at) const;

  /// Likewise: `controller` with that player's controls changed as little as keeps it safe. It
  /// refers to this model and to the controller.
  FeedbackLaw filter(const Controller& controller, int player = 0) const;

  /// Writes `config.yaml` and `model.pt`, which the apps take as a run. Throws InputError unless
  /// the folder is new or empty.
  void save(const std::filesystem::path& folder) const;

  const Game& game() const { return *run_.game; }
  const Policy& policy() const { return *run_.policy; }
  const StoredRun& run() const { return run_; }

 private:
  void answer(int player, std::span<const double> times, std::span<const double> states,
              const runtime::AnswerRows& answers) const;
  int num_controls(int player) const;

  StoredRun run_;
};

}  // namespace emp
