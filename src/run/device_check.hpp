#pragma once

/// The start-up check that keeps a GPU from giving silently wrong results.

#include "emp/core/tensor_file.hpp"
#include "emp/games/zero_sum/game.hpp"
#include "learners/emp/settings.hpp"

namespace emp {

/// Runs every kernel that training uses on small ragged batches, from inputs that are the same on
/// any device and in either precision, and returns the results by name.
NamedTensors probe_kernels(const std::shared_ptr<const Game>& game, const NetworkSettings& settings,
                           const at::TensorOptions& options);

NamedTensors probe_kernels(const zero_sum::Game& game, const CommonSettings& settings,
                           at::Device device);

/// Takes a few steps of the optimiser on a small fit, most of them replayed on a GPU.
NamedTensors probe_training(MlpShape shape, Backend backend, TrainerOptions loop,
                            at::Device device);

/// Throws if the GPU's results differ from the CPU's by more than rounding explains.
void compare_probes(const NamedTensors& gpu, const NamedTensors& cpu);

/// All of the above. It does nothing for the CPU.
void check_device(const std::shared_ptr<const Game>& game, const NetworkSettings& settings,
                  at::Device device, const TrainerOptions& loop = {});

void check_device(const zero_sum::Game& game, const CommonSettings& settings, at::Device device);

/// Takes a few steps of each of EMP's stages at their full size. It throws if they do not fit in
/// memory, or if one of the user's loss terms cannot be replayed.
void rehearse_training(const std::shared_ptr<const Game>& game, EmpSettings settings,
                       at::Device device);

}  // namespace emp
