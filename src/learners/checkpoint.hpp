#pragma once

/// What lets a killed run continue.
///
/// A resumed run executes its learner again from the top. Work that the checkpoint holds is not
/// done again: its result is loaded. So a learner needs no code of its own for resuming, as long as
/// it is deterministic and does its slow work in Trainer::run or in `remember`.

#include <functional>

#include "core/progress.hpp"
#include "emp/core/tensor_file.hpp"
#include "learners/training_log.hpp"

namespace emp {

inline constexpr int checkpoint_format_version = 1;

class Checkpoint {
 public:
  /// One that keeps the log, and writes no file.
  Checkpoint() = default;
  /// Loads `file` if it exists, and throws InputError if it is damaged or another config's.
  Checkpoint(std::filesystem::path file, std::string config, double seconds_between_saves);

  Checkpoint(const Checkpoint&) = delete;
  Checkpoint& operator=(const Checkpoint&) = delete;

  /// What is kept under `name`, on the CPU. It is empty if there is nothing.
  NamedTensors recall(const std::string& name) const;
  void keep(const std::string& name, const NamedTensors& tensors);
  /// `work()`, or its result from before the interruption.
  NamedTensors remember(const std::string& name, const std::function<NamedTensors()>& work);

  /// Saves if it is time to, or before it throws Cancelled. `update` first keeps the unfinished
  /// work.
  void save_if_due(const std::function<void()>& update = {});
  void save();

  /// The time spent on the run, over all of its attempts.
  double seconds() const { return earlier_seconds_ + stopwatch_.seconds(); }

  TrainingLog log;

 private:
  void load();

  std::filesystem::path file_;
  std::string config_;
  double seconds_between_saves_ = 0;
  std::map<std::string, NamedTensors> kept_;
  double earlier_seconds_ = 0;
  double saved_at_ = 0;
  Stopwatch stopwatch_;
};

}  // namespace emp
