#pragma once

#include <filesystem>

#include "emp/sim/controller.hpp"

namespace emp {

class EmpPolicy;
class Learner;
class ReachPolicy;
struct Experiment;
struct ModelTensors;

/// What a training leaves, whether in memory or read back from its folder.
struct StoredRun {
  std::shared_ptr<const Experiment> experiment;
  std::shared_ptr<const Game> game;
  std::shared_ptr<const Policy> policy;
  std::shared_ptr<const ModelTensors> tensors;
  /// The game's keys that differ from those that the model was trained with.
  std::vector<std::string> changes;

  /// The policy with its networks A and B. Throws InputError for a method without them.
  const EmpPolicy& epigraph_policy() const;
  /// The same for the worst-case safety value.
  const ReachPolicy& reach_policy() const;

  /// Throws InputError if the folder's config no longer describes the model's game.
  static StoredRun load(const std::filesystem::path& folder, at::Device device = at::kCPU);

  /// With a config that may differ. The caller must report `changes`.
  static StoredRun load(const std::filesystem::path& folder, const Experiment& experiment,
                        at::Device device);

  static StoredRun of(const Experiment& experiment, const Learner& learner);
};

}  // namespace emp
