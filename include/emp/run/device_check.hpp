#pragma once

/// The start-up check that keeps a GPU from giving silently wrong results.

#include "emp/core/tensor_file.hpp"
#include "emp/games/zero_sum/game.hpp"
#include "emp/learners/emp/settings.hpp"

namespace emp {

/// Runs every kernel that training uses on a small ragged batch, from inputs that are the same on
/// any device, and returns the results by name.
NamedTensors probe_kernels(const std::shared_ptr<const Game>& game, const NetworkSettings& settings,
                           at::Device device);

NamedTensors probe_kernels(const zero_sum::Game& game, const CommonSettings& settings,
                           at::Device device);

/// Throws if the GPU's results differ from the CPU's by more than rounding explains.
void compare_probes(const NamedTensors& gpu, const NamedTensors& cpu);

/// Both of the above. It does nothing for the CPU.
void check_device(const std::shared_ptr<const Game>& game, const NetworkSettings& settings,
                  at::Device device);

void check_device(const zero_sum::Game& game, const CommonSettings& settings, at::Device device);

}  // namespace emp
