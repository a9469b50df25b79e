#pragma once

#include "emp/core/tensor_file.hpp"
#include "emp/nets/mlp.hpp"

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

}  // namespace emp
