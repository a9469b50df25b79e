#pragma once

/// `model.pt`: a learner's networks as a dictionary of tensors. `docs/files.md` lists its entries.

#include <filesystem>

#include "emp/config/config.hpp"
#include "emp/games/signature.hpp"
#include "learners/checkpoint.hpp"
#include "learners/model_tensors.hpp"

namespace emp {

inline constexpr int model_format_version = 1;

void save_model(const std::filesystem::path& path, const Signature& game,
                const ModelTensors& model);

/// Throws InputError if the game's code no longer behaves as it did for this model. Returns the
/// settings of the game that the model was trained on, with any key that it has gained since.
std::string check_game_of_model(const std::filesystem::path& path);

/// The same, and fills the weights of `model`, which must have the stored shape. Throws InputError
/// for a file that is damaged, foreign or of a newer format.
std::string load_model(const std::filesystem::path& path, const ModelTensors& model);

/// The settings of the game that a model was trained on, unchecked.
Config game_of_model(const std::filesystem::path& path);

/// Tells a run's model from every other, so that a certificate is never taken for another's.
std::string hash_of_model(const std::filesystem::path& run);

/// All of a model's tensors. Throws InputError as those do, and if its game is not `game`.
NamedTensors load_weights(const std::filesystem::path& path, const Signature& game);

/// The same check for a checkpoint, which keeps the game's fingerprint from now on.
void check_game_of_checkpoint(Checkpoint& checkpoint, const std::string& config_yaml,
                              const std::filesystem::path& path);

}  // namespace emp
