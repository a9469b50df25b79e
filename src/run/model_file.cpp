#include "emp/run/model_file.hpp"

#include <ATen/ops/scalar_tensor.h>
#include <fmt/format.h>

#include "emp/core/errors.hpp"
#include "emp/core/tensor_file.hpp"

namespace emp {
namespace {

/// The tensors that training sets, as views into the networks.
NamedTensors weights_of(const EmpNetworks& networks) {
  NamedTensors tensors;
  for (const auto& [branch, network] :
       {std::pair{"safety", &networks.safety}, std::pair{"cost", &networks.cost}}) {
    tensors[fmt::format("{}.features", branch)] = network->features();
    for (int owner = 0; const Mlp& mlp : network->networks()) {
      for (int layer = 0; const auto& [weights, bias, slope] :
                          layer_views(mlp.shape(), mlp.parameters().detach())) {
        const std::string prefix = fmt::format("{}.{}.layers.{}.", branch, owner, layer++);
        tensors[prefix + "weight"] = weights.t();  // As torch.nn.Linear has it.
        tensors[prefix + "bias"] = bias;
        if (slope.defined()) tensors[prefix + "slope"] = slope;
      }
      ++owner;
    }
  }
  return tensors;
}

/// The settings that give the weights their meaning, under their config keys.
NamedTensors settings_of(const EmpNetworks& networks) {
  const MlpShape& shape = networks.cost.networks().front().shape();
  const auto number = [](auto value) {
    return at::scalar_tensor(static_cast<double>(value), at::kDouble);
  };
  return {{"network.width", number(shape.width)},
          {"network.depth", number(shape.depth)},
          {"network.activation",
           text_to_tensor(activation_names.at(static_cast<std::size_t>(shape.activation)))},
          {"network.adaptive_slope", number(shape.adaptive_slope)},
          {"network.terminal",
           text_to_tensor(networks.cost.form().meets_terminal_cost ? "exact" : "loss")},
          {"network.cost_scale", number(networks.cost.form().scale)},
          {"network.safety_scale", number(networks.safety.form().scale)}};
}

}  // namespace

void save_model(const std::filesystem::path& path, const GameInfo& game,
                const EmpNetworks& networks) {
  NamedTensors tensors = weights_of(networks);
  tensors.merge(settings_of(networks));
  tensors["format_version"] = at::scalar_tensor(model_format_version, at::kLong);
  tensors["game"] = text_to_tensor(game.settings);
  save_tensors(path, tensors);
}

std::string load_model(const std::filesystem::path& path, const EmpNetworks& networks) {
  const NamedTensors stored = load_tensors(path);
  const auto entry = [&](const std::string& name, at::ScalarType type) {
    const auto found = stored.find(name);
    if (found == stored.end() || found->second.scalar_type() != type ||
        found->second.numel() == 0) {
      throw InputError(
          fmt::format("{} is not an EMP model for this game: it lacks '{}'", path.string(), name));
    }
    return found->second;
  };
  if (const auto version = entry("format_version", at::kLong).max().item<int64_t>();
      version > model_format_version) {
    throw InputError(fmt::format("{} has format version {}, and this release reads up to {}",
                                 path.string(), version, model_format_version));
  }
  for (const auto& [key, value] : settings_of(networks)) {
    if (!entry(key, value.scalar_type()).equal(value)) {
      throw InputError(fmt::format("{} was trained with another '{}' than the config gives",
                                   path.string(), key));
    }
  }
  if (stored.contains("cost.1.layers.0.bias") != (networks.cost.networks().size() > 1)) {
    throw InputError(
        fmt::format("{} and the config differ in whether the game is symmetric", path.string()));
  }
  for (const auto& [name, target] : weights_of(networks)) {
    const Tensor source = entry(name, at::kFloat);
    if (source.sizes() != target.sizes() || !source.isfinite().all().item<bool>()) {
      throw InputError(
          fmt::format("{} does not fit this game: '{}' has other sizes, or is not finite",
                      path.string(), name));
    }
    target.copy_(source);
  }
  return tensor_to_text(entry("game", at::kByte));
}

}  // namespace emp
