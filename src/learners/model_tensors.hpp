#pragma once

#include "emp/core/tensor_file.hpp"
#include "nets/mlp.hpp"

namespace emp {

/// What `model.pt` holds of a learner.
struct ModelTensors {
  NamedTensors weights;   ///< Views into its networks, which loading fills.
  NamedTensors settings;  ///< Those that give the weights their meaning, under their config keys.

  void add_setting(const std::string& key, double value);
  void add_shape(const MlpShape& shape);
};

/// Views of each network's layers, as `name.NETWORK.layers.LAYER.weight`, `.bias` and `.slope`.
NamedTensors layer_tensors(const std::string& name, const std::vector<Mlp>& networks);

/// Copies each of `targets` from the tensor of its name. Throws InputError for one that does not
/// fit.
void fill_from(const NamedTensors& stored, const NamedTensors& targets);

}  // namespace emp
