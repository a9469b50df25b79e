#include "learners/plain_networks.hpp"

namespace emp {

runtime::ValueFunction PlainNetworks::add(const std::vector<const ValueNetwork*>& by_player,
                                          int players) {
  const auto keep = [&](const Tensor& array) {
    return arrays_.emplace(array.data_ptr<float>(), array).first->first;
  };
  runtime::ValueFunction function;
  std::map<const void*, const float*> packed;  // Players who share a network share this too.
  Tensor features;
  for (int player = 0; player < players; ++player) {
    const ValueNetwork* network = by_player[player % by_player.size()];
    if (network == nullptr) continue;
    const Mlp& mlp = network->networks()[player % network->networks().size()];
    const float*& weights = packed[mlp.parameters().data_ptr()];
    if (weights == nullptr) {
      const auto [array, shape] = mlp.packed_for_runtime();
      weights = keep(array);
      function.shape = shape;
    }
    function.packed.at(player) = weights;
    const Tensor own = network->features().to(at::kCPU, at::kFloat);
    if (!features.defined()) features = own.new_zeros({players, own.size(1), own.size(2)});
    features[player].copy_(own[player % own.size(0)]);
    function.scale = static_cast<float>(network->form().scale);
    function.vanishes_at_horizon = network->form().meets_terminal_cost;
    function.shared_states = network->shared_states();
  }
  function.features = keep(features);
  return function;
}

}  // namespace emp
