#include "learners/value_network.hpp"

#include <utility>

#include <ATen/ops/cat.h>

#include "learners/tensor_scaling.hpp"

namespace emp {

namespace {

/// Gives each network an equal part of the rows.
Tensor own_jets(const std::vector<Mlp>& networks, const Tensor& inputs) {
  if (networks.size() == 1) return networks[0].jets(inputs);
  std::vector<Tensor> parts = inputs.tensor_split(std::ssize(networks));
  for (std::size_t i = 0; i < parts.size(); ++i) parts[i] = networks[i].jets(parts[i]);
  return at::cat(parts);
}

}  // namespace

ValueNetwork::ValueNetwork(std::shared_ptr<const Game> game, MlpShape shape, Backend backend,
                           OutputForm form, const RandomStream& random,
                           const at::TensorOptions& options,
                           const std::optional<BudgetRange>& budgets,
                           std::optional<int> only_player)
    : game_(std::move(game)), form_(form), encoder_(game_, options, budgets, only_player) {
  shape.inputs = static_cast<int>(encoder_.inputs());
  for (int player = 0; player < (encoder_.shared_states() > 0 ? 1 : encoder_.players()); ++player) {
    networks_.emplace_back(shape, backend, random.fork(player), options);
  }
}

ValueNetwork ValueNetwork::seen_by(int player) const {
  ValueNetwork copy = *this;
  copy.encoder_ = Encoder(game_, features().options(), {}, player);
  return copy;
}

Tensor ValueNetwork::jets(const States& at, Tensor at_horizon) const {
  const TensorScaling scaling{at, encoder_, form_.scale, scale_rate()};
  const Tensor inputs = scaling.encode();
  const Tensor network_jets = own_jets(networks_, inputs);
  if (!form_.meets_terminal_cost) return scaling.add_jets(network_jets, scaling.zero_jets());
  return scaling.add_jets(network_jets, at_horizon.defined() ? std::move(at_horizon)
                                                             : terminal_costs(*game_, at.values));
}

NamedTensors ValueNetwork::weights(const std::string& name) const {
  NamedTensors tensors = layer_tensors(name, networks_);
  tensors[name + ".features"] = features();
  return tensors;
}

ValueNetwork ValueNetwork::frozen() const {
  ValueNetwork copy = *this;
  for (Mlp& network : copy.networks_) network = network.frozen();
  return copy;
}

}  // namespace emp
