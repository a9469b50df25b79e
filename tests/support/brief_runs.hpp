#pragma once

#include <string>
#include <vector>

#include "learners/checkpoint.hpp"
#include "support/support.hpp"

namespace emp {

/// Every method, and every distinct path through one.
inline auto all_methods() {
  return testing::Values("emp", "emp_anchored", "emp_receding", "reach", "epiml", "ehpinn", "eppo",
                         "maddpg", "saldg", "saldg_paper", "ddpg", "td3");
}

inline at::TensorOptions floats_on(at::Device device) {
  return at::device(device).dtype(at::kFloat);
}

/// A config that takes a few small steps in each of the method's stages.
Config brief_config(const std::string& method, const Overrides& overrides = {});

/// The config with every setting resolved.
std::string resolved(const Config& config);

/// Trains by a config for either kind of game, and returns the weights.
NamedTensors train(const Config& config, Checkpoint& checkpoint, at::Device device = at::kCPU);

/// Whether a brief run changes each weight matrix on that device as it does on the CPU. The change
/// is compared, because it is so small beside the weights that a device that never learnt would
/// pass.
testing::AssertionResult learns_as_on_the_cpu(const std::string& method, at::Device device);

}  // namespace emp
