#include "learners/model_tensors.hpp"

#include <ATen/ops/scalar_tensor.h>
#include <fmt/format.h>

#include "emp/core/errors.hpp"

namespace emp {

void ModelTensors::add_setting(const std::string& key, double value) {
  settings[key] = at::scalar_tensor(value, at::kDouble);
}

void ModelTensors::add_shape(const MlpShape& shape) {
  add_setting("network.width", shape.width);
  add_setting("network.depth", shape.depth);
  add_setting("network.adaptive_slope", shape.adaptive_slope ? 1 : 0);
  settings["network.activation"] =
      text_to_tensor(activation_names.at(static_cast<std::size_t>(shape.activation)));
}

NamedTensors layer_tensors(const std::string& name, const std::vector<Mlp>& networks) {
  NamedTensors tensors;
  for (int index = 0; const Mlp& mlp : networks) {
    for (int layer = 0;
         const auto& [weights, bias, slope] : layer_views(mlp.shape(), mlp.parameters().detach())) {
      const std::string prefix = fmt::format("{}.{}.layers.{}.", name, index, layer++);
      tensors[prefix + "weight"] = weights.t();  // As torch.nn.Linear has it.
      tensors[prefix + "bias"] = bias;
      if (slope.defined()) tensors[prefix + "slope"] = slope;
    }
    ++index;
  }
  return tensors;
}

void fill_from(const NamedTensors& stored, const NamedTensors& targets) {
  for (const auto& [name, target] : targets) {
    const auto source = stored.find(name);
    if (source == stored.end() || source->second.sizes() != target.sizes())
      throw InputError(fmt::format("the model's '{}' does not fit the config", name));
    target.copy_(source->second);
  }
}

}  // namespace emp
