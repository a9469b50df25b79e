#include "learners/emp/networks.hpp"

#include <utility>

#include "nets/multi_mlp.hpp"

namespace emp {

EmpNetworks EmpNetworks::make(const std::shared_ptr<const Game>& game,
                              const NetworkSettings& settings, const RandomStream& random,
                              const at::TensorOptions& options) {
  const OutputForm cost_form{settings.cost_scale, settings.terminal == TerminalForm::exact};
  return {.safety = {game,
                     settings.shape,
                     settings.backend,
                     {settings.safety_scale},
                     random.fork(0),
                     options},
          .cost = {game, settings.shape, settings.backend, cost_form, random.fork(1), options}};
}

std::vector<Mlp> EmpNetworks::all() const { return join({safety.networks(), cost.networks()}); }

ModelTensors EmpNetworks::tensors() const {
  ModelTensors model{.weights = safety.weights("safety")};
  model.weights.merge(cost.weights("cost"));
  model.add_shape(cost.networks().front().shape());
  model.add_setting("network.cost_scale", cost.form().scale);
  model.add_setting("network.safety_scale", safety.form().scale);
  model.settings["network.terminal"] = text_to_tensor(
      name_of(cost.form().meets_terminal_cost ? TerminalForm::exact : TerminalForm::loss));
  return model;
}

Tensor extract_controls(const Game& game, const States& at, const Tensor& cost_jets,
                        const Tensor& safety_jets, const ControlSettings& settings) {
  return optimal_controls(game, at, cost_jets.slice(2, jet::gradient),
                          settings.safety_branch ? safety_jets : Tensor(),
                          settings.safety_threshold);
}

PlainEpigraph::PlainEpigraph(std::shared_ptr<const Game> of_game, const EmpNetworks& networks,
                             const ControlSettings& settings)
    : game(std::move(of_game)),
      physics(*game),
      model{weights.add({&networks.cost}, game->info().players),
            weights.add({&networks.safety}, game->info().players), settings.safety_branch,
            settings.safety_threshold} {}

EmpPolicy::EmpPolicy(std::shared_ptr<const Game> game, const EmpNetworks& networks,
                     const ControlSettings& settings)
    : game_(std::move(game)), networks_(networks.frozen()), settings_(settings) {}

States EmpPolicy::for_networks(const States& at) const {
  return at.to(networks_.cost.features().options());
}

Tensor EmpPolicy::controls(const States& at) const {
  const States points = for_networks(at);
  const Tensor safety = settings_.safety_branch ? networks_.safety.jets(points) : Tensor();
  return extract_controls(*game_, points, networks_.cost.jets(points), safety, settings_)
      .to(at.values.options());
}

const PlainEpigraph& EmpPolicy::plain() const {
  std::call_once(has_plain_,
                 [&] { plain_ = std::make_shared<PlainEpigraph>(game_, networks_, settings_); });
  return *plain_;
}

std::shared_ptr<const runtime::Law> EmpPolicy::plain_law() const {
  const runtime::Law& law = plain().law;
  return {plain_, &law};
}

Policy::Prediction EmpPolicy::predict(const States& at) const {
  const States points = for_networks(at);
  const auto value_of = [&](const ValueNetwork& network) {
    return network.jets(points).select(2, jet::value).to(at.values.options());
  };
  // The worst that is still to come is never less than the present.
  return {value_of(networks_.cost), value_of(networks_.safety).maximum(constraints(*game_, at))};
}

}  // namespace emp
