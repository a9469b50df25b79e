#include "learners/value_network.hpp"

#include <utility>

#include "learners/tensor_scaling.hpp"

namespace emp {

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

Tensor ValueNetwork::jets(const States& at, const Tensor& at_horizon) const {
  return jets_of({this}, at, at_horizon)[0];
}

std::vector<Tensor> ValueNetwork::jets_of(std::initializer_list<const ValueNetwork*> functions,
                                          const States& at, const Tensor& at_horizon) {
  const ValueNetwork& first = **functions.begin();
  TensorScaling scaling{at, first.encoder_};
  const int64_t parts = std::ssize(first.networks_);
  const Tensor inputs =
      scaling.encode().unflatten(0, {parts, first.encoder_.players() / parts * at.size()});
  std::vector<Mlp> networks;
  std::vector<Tensor> bases;
  for (const ValueNetwork* function : functions) {
    networks.insert(networks.end(), function->networks_.begin(), function->networks_.end());
    scaling.scales.push_back({function->form_.scale, function->scale_rate()});
    Tensor& base = bases.emplace_back();
    if (function->form_.meets_terminal_cost)
      base = at_horizon.defined() ? at_horizon : terminal_costs(*first.game_, at.values);
  }
  return scaling.add_jets(Mlp::jets_of(networks, inputs), std::move(bases));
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
