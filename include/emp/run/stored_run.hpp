#pragma once

#include <filesystem>

#include "emp/learners/emp/networks.hpp"
#include "emp/run/experiment.hpp"

namespace emp {

/// A run folder, read back.
struct StoredRun {
  Experiment experiment;
  std::optional<EmpNetworks> networks;  ///< A and B, which EMP and EHPINN have.
  std::shared_ptr<const Policy> policy;
  /// The game's keys that differ from those that the model was trained with.
  std::vector<std::string> changes;

  /// Throws InputError for a method without them.
  const EmpNetworks& epigraph_networks() const;

  /// Throws InputError if the folder's config no longer describes the model's game.
  static StoredRun load(const std::filesystem::path& folder, at::Device device = at::kCPU);

  /// With a config that may differ. The caller must report `changes`.
  static StoredRun load(const std::filesystem::path& folder, const Experiment& experiment,
                        at::Device device);
};

}  // namespace emp
