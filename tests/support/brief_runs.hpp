#pragma once

#include <string>
#include <vector>

#include "emp/learners/checkpoint.hpp"
#include "support/support.hpp"

namespace emp {

/// Every method, and every distinct path through one.
inline auto all_methods() {
  return testing::Values("emp", "epiml", "ehpinn", "eppo", "maddpg", "saldg", "saldg_paper", "ddpg",
                         "td3");
}

/// A config that takes a few small steps in each of the method's stages.
Config brief_config(const std::string& method, const Overrides& overrides = {});

/// The config with every setting resolved.
std::string resolved(const Config& config);

/// Trains by a config for either kind of game, and returns the weights.
NamedTensors train(const Config& config, Checkpoint& checkpoint, at::Device device = at::kCPU);

}  // namespace emp
