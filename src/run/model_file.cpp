#include "emp/run/model_file.hpp"

#include <ATen/ops/scalar_tensor.h>
#include <fmt/format.h>

#include "emp/core/errors.hpp"

namespace emp {

void save_model(const std::filesystem::path& path, const Signature& game,
                const ModelTensors& model) {
  NamedTensors tensors = model.weights;
  tensors.insert(model.settings.begin(), model.settings.end());
  tensors["format_version"] = at::scalar_tensor(model_format_version, at::kLong);
  tensors["game"] = text_to_tensor(game.settings);
  save_tensors(path, tensors);
}

std::string load_model(const std::filesystem::path& path, const ModelTensors& model) {
  const TensorFile stored(path, "a model of this method for this game", model_format_version);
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
  return stored.text("game");
}

}  // namespace emp
