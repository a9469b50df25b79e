#include "learners/baselines/eppo_networks.hpp"

#include <ATen/TensorOperators.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/stack.h>

#include "learners/baselines/budgets.hpp"

namespace emp {
namespace {

std::vector<Mlp> heads_of(const std::vector<MultiMlp>& networks) {
  return networks.size() == 1 ? networks[0].heads()
                              : join({networks[0].heads(), networks[1].heads()});
}

}  // namespace

EppoNetworks::EppoNetworks(const Setup& setup, const EppoSettings& settings)
    : encoder(setup.game, setup.floats(), settings.budgets),
      controls_(setup.game->info().controls, setup.floats()),
      owners_(
          at::stack({owned_controls(setup.game->info(), 0), owned_controls(setup.game->info(), 1)})
              .to(setup.floats())),
      first_log_deviation_(std::log(settings.first_deviation)),
      cost_critic_(settings.common.shape_for(encoder.inputs()), settings.common.backend,
                   setup.random(Purpose::weights), setup.floats()) {
  for (int player = 0; player < (encoder.shared_states() > 0 ? 1 : two_players); ++player) {
    const RandomStream random = setup.random(Purpose::weights).fork(player);
    actors_.emplace_back(setup.game->info().num_controls(player) + 1, cost_critic_.shape(),
                         settings.common.backend, random.fork(0), setup.floats());
    constraint_critics_.emplace_back(1, cost_critic_.shape(), settings.common.backend,
                                     random.fork(1), setup.floats());
  }
  settings.scales.apply_gain(join({actors(), critics()}));
}

std::vector<Tensor> EppoNetworks::each_player(const std::vector<MultiMlp>& networks,
                                              const Tensor& inputs) {
  if (networks.size() == 1) return networks[0].values(inputs.flatten(0, 1)).chunk(two_players);
  return {networks[0].values(inputs[0]), networks[1].values(inputs[1])};
}

EppoNetworks::Gaussian EppoNetworks::distribution(const Tensor& inputs) const {
  std::vector<Tensor> means;
  std::vector<Tensor> logs;
  for (const Tensor& outputs : each_player(actors_, inputs)) {
    const std::vector<Tensor> parts = outputs.split_with_sizes({outputs.size(1) - 1, 1}, 1);
    means.push_back(parts[0]);
    logs.push_back(parts[1].expand_as(parts[0]));
  }
  return {at::cat(means, 1), (at::cat(logs, 1) + first_log_deviation_).clamp(-6, 1)};
}

Tensor EppoNetworks::constraint_values(const Tensor& inputs) const {
  return at::stack(each_player(constraint_critics_, inputs)).squeeze(2);
}

Tensor EppoNetworks::cost_values(const Tensor& inputs) const {
  return cost_critic_.jets(inputs[0]).select(1, 0);
}

EppoNetworks EppoNetworks::frozen() const {
  EppoNetworks copy = *this;
  for (MultiMlp& network : copy.actors_) network = network.frozen();
  for (MultiMlp& network : copy.constraint_critics_) network = network.frozen();
  copy.cost_critic_ = cost_critic_.frozen();
  return copy;
}

std::vector<Mlp> EppoNetworks::actors() const { return heads_of(actors_); }
std::vector<Mlp> EppoNetworks::critics() const {
  return join({heads_of(constraint_critics_), {cost_critic_}});
}

EppoPolicy::EppoPolicy(const EppoNetworks& networks, const EppoSettings& settings)
    : networks_(networks.frozen()), budgets_(settings.budgets), margin_(settings.margin) {}

Tensor EppoPolicy::controls(const States& at) const {
  const States points = at.to(networks_.encoder.features().options());
  const Tensor budgets = least_budgets(points, budgets_, [&](const States& probe) {
    return networks_.constraint_values(networks_.encoder(probe)) + margin_;
  });
  const Tensor inputs = networks_.encoder(with_budgets(points, budgets.amax(0).expand_as(budgets)));
  return networks_.controls(networks_.distribution(inputs).means).to(at.values.options());
}

}  // namespace emp
