#include "run/model_file.hpp"

#include <ATen/ops/scalar_tensor.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "emp/config/config.hpp"
#include "emp/core/errors.hpp"
#include "games/fingerprint.hpp"

namespace emp {
namespace {

constexpr std::string_view fingerprint_prefix = "fingerprint.";

TensorFile open_model(const std::filesystem::path& path) {
  return {path, "a model of this method for this game", model_format_version};
}

std::string checked_game(const TensorFile& model, const std::filesystem::path& path) {
  NamedTensors responses;
  for (const auto& [name, tensor] : model.tensors()) {
    if (name.starts_with(fingerprint_prefix))
      responses[name.substr(fingerprint_prefix.size())] = tensor;
  }
  const Fingerprint now(model.text("game"), path);
  now.check(responses);
  return now.settings();
}

}  // namespace

void save_model(const std::filesystem::path& path, const Signature& game,
                const ModelTensors& model) {
  NamedTensors tensors = model.weights;
  tensors.insert(model.settings.begin(), model.settings.end());
  tensors["format_version"] = at::scalar_tensor(model_format_version, at::kLong);
  tensors["game"] = text_to_tensor(game.settings);
  const Fingerprint fingerprint(game.settings, path);
  for (const auto& [name, response] : fingerprint.responses())
    tensors[std::string(fingerprint_prefix) + name] = response;
  save_tensors(path, tensors);
}

std::string check_game_of_model(const std::filesystem::path& path) {
  return checked_game(open_model(path), path);
}

Config game_of_model(const std::filesystem::path& path) {
  return Config::parse(open_model(path).text("game"), path);
}

std::string hash_of_model(const std::filesystem::path& run) {
  std::string numbers;
  for (const auto& [name, tensor] : load_tensors(run / "model.pt")) {
    const Tensor dense = tensor.contiguous();
    numbers.append(static_cast<const char*>(dense.data_ptr()), dense.nbytes());
  }
  return fmt::format("{:016x}", std::hash<std::string>()(numbers));
}

NamedTensors load_weights(const std::filesystem::path& path, const Signature& game) {
  const TensorFile stored = open_model(path);
  const auto changes = Config::parse(game.settings, "game")
                           .differences(Config::parse(checked_game(stored, path), path));
  if (!changes.empty())
    throw InputError(
        fmt::format("{} and the config differ in {}", path.string(), fmt::join(changes, ", ")));
  return stored.tensors();
}

void check_game_of_checkpoint(Checkpoint& checkpoint, const std::string& config_yaml,
                              const std::filesystem::path& path) {
  const Fingerprint fingerprint(config_yaml, path);
  fingerprint.check(checkpoint.recall("fingerprint"));
  checkpoint.keep("fingerprint", fingerprint.responses());
}

std::string load_model(const std::filesystem::path& path, const ModelTensors& model) {
  const TensorFile stored = open_model(path);
  std::string game = checked_game(stored, path);
  for (const auto& [key, value] : model.settings) {
    if (!stored.entry(key, value.scalar_type()).equal(value))
      throw InputError(fmt::format("{} was trained with another '{}' than the config gives",
                                   path.string(), key));
  }
  for (const auto& [name, target] : model.weights) {
    const Tensor source = stored.entry(name, at::kFloat);
    if (source.sizes() != target.sizes() || !source.isfinite().all().item<bool>()) {
      throw InputError(
          fmt::format("{} does not fit this game: '{}' has other sizes, or is not finite",
                      path.string(), name));
    }
    target.copy_(source);
  }
  for (const auto& [name, tensor] : stored.tensors()) {
    if (name.ends_with(".bias") && !model.weights.contains(name))
      throw InputError(
          fmt::format("{} and the config differ in whether the game is symmetric", path.string()));
  }
  return game;
}

}  // namespace emp
