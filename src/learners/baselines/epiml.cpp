// EPIML: each player's V(t, x, z) is one network, trained on
//
//     max(c - V, ∂V/∂t + ∇V·f - l ∂V/∂z) = 0,   V(T) = max(c, g - z).
//
// The authors' code compares V with g - z at every time too, which is false in these games.

#include <ATen/TensorOperators.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/constant_pad_nd.h>
#include <ATen/ops/eye.h>
#include <ATen/ops/full.h>
#include <ATen/ops/stack.h>
#include <ATen/ops/where.h>
#include <torch/csrc/autograd/autograd.h>

#include "learners/baselines/baselines.hpp"
#include "learners/baselines/budgets.hpp"
#include "learners/sampling.hpp"
#include "learners/validation.hpp"
#include "learners/value_network.hpp"

namespace emp {
namespace {

/// The network, with what the epigraph form derives from it. Its States carry budgets.
class Epigraph {
 public:
  Epigraph(const Setup& setup, const EpimlSettings& settings)
      : game(setup.game),
        budgets(scaled(settings.budgets, settings.scales.cost)),
        network(game, settings.common.shape, settings.common.backend,
                {settings.scales.cost, settings.terminal == TerminalForm::exact},
                setup.random(Purpose::weights), setup.floats(), budgets),
        states_(game->info().num_states()),
        own_budget_(at::eye(two_players, setup.floats()).unsqueeze(1)),
        owners_(at::stack({owned_controls(game->info(), 0), owned_controls(game->info(), 1)})
                    .to(setup.device)) {
    settings.scales.apply_gain(network.networks());
  }

  States without_budgets(const States& at) const {
    return {at.times, at.values.narrow(1, 0, states_)};
  }

  /// V is a cost, so c enters it times the game's unit of cost.
  double unit() const { return game->info().units.cost; }

  /// The jets of g and c, which a search over budgets needs only once.
  struct BudgetEnds {
    Tensor costs;
    Tensor limits;
  };
  BudgetEnds ends(const Tensor& states) const {
    const int64_t count = states.size(0);
    return {
        at::cat({terminal_costs(*game, states), -own_budget_.expand({-1, count, -1})}, 2),
        unit() * at::constant_pad_nd(
                     constraint_jets(*game, {states.new_full(count, game->info().horizon), states}),
                     {0, two_players})};
  }

  /// The jets of max(c, g - z).
  Tensor at_horizon(const States& at, const BudgetEnds& ends) const {
    const Tensor costs = ends.costs.clone();
    costs.select(2, jet::value).sub_(at.values.slice(1, states_).t());
    return at::where(ends.limits.narrow(2, jet::value, 1) > costs.narrow(2, jet::value, 1),
                     ends.limits, costs);
  }
  Tensor at_horizon(const States& at) const {
    return at_horizon(at, ends(without_budgets(at).values));
  }

  Tensor jets(const States& at) const {
    return network.jets(at, network.form().meets_terminal_cost ? at_horizon(at) : Tensor());
  }
  Tensor values(const States& at) const { return jets(at).select(2, jet::value); }

  /// -∂V/∂z: [P, N].
  Tensor cost_weights(const Tensor& jets) const {
    return -jets.slice(2, jet::gradient + states_).sum(2);
  }

  /// Each minimises ∇V·f - l ∂V/∂z. A free network's ∂V/∂z may be zero or positive, and the control
  /// is then bang-bang.
  Tensor controls(const States& at, const Tensor& jets) const {
    return optimal_controls(
        *game, without_budgets(at),
        jets.narrow(2, jet::gradient, states_) / cost_weights(jets).clamp_min(1e-6).unsqueeze(2));
  }

  /// The least budgets at which V is at most `level`, from states without budgets.
  Tensor search(const States& at, double level) const {
    const bool is_exact = network.form().meets_terminal_cost;
    const BudgetEnds known = is_exact ? ends(at.values) : BudgetEnds();
    return least_budgets(at, budgets, [&](const States& probe) {
      const Tensor jets = network.jets(probe, is_exact ? at_horizon(probe, known) : Tensor());
      return jets.select(2, jet::value) - level * unit();
    });
  }

  Tensor controls_with(const States& at, const Tensor& own_budgets) const {
    const States points = with_budgets(at, own_budgets);
    return controls(points, jets(points));
  }

  /// Each player meets the other's part of `opposing` [N, u], if that is defined.
  Tensor residuals(const States& at, const Tensor& jets, const Tensor& opposing) const {
    const States plain = without_budgets(at);
    const Tensor own = controls(at, jets.detach());
    const auto rates_for = [&](int player) {
      return rates(*game, plain,
                   opposing.defined() ? at::where(owners_[player], own, opposing) : own);
    };
    const RateTensors first = rates_for(0);
    const RateTensors second = opposing.defined() ? rates_for(1) : first;
    const Tensor rate =
        jets.select(2, jet::time) +
        (jets.narrow(2, jet::gradient, states_) * at::stack({first.dynamics, second.dynamics}))
            .sum(2) +
        cost_weights(jets) * at::stack({first.running_costs[0], second.running_costs[1]});
    return (unit() * constraints(*game, plain) - jets.select(2, jet::value))
        .maximum(rate * game->info().units.time);
  }

  Epigraph frozen() const {
    Epigraph copy = *this;
    copy.network = network.frozen();
    return copy;
  }

  std::shared_ptr<const Game> game;
  BudgetRange budgets;
  ValueNetwork network;

 private:
  int states_;
  Tensor own_budget_;
  Tensor owners_;
};

class EpimlPolicy final : public Policy {
 public:
  EpimlPolicy(const Epigraph& epigraph, const EpimlSettings& settings)
      : epigraph_(epigraph.frozen()), level_(settings.level), search_(settings.search) {}

  Tensor controls(const States& at) const override {
    const States points = for_network(at);
    return epigraph_.controls_with(points, search(points)).to(at.values.options());
  }

  /// With `Search::once`, z is found at the first call and then follows ż = -l.
  std::unique_ptr<Controller> start_plays() const override {
    if (search_ == EpimlSettings::Search::always) return Policy::start_plays();
    return std::make_unique<FeedbackLaw>(
        [this, budgets = Tensor(), costs = Tensor(), earlier = Tensor()](const States& at) mutable {
          const States points = for_network(at);
          budgets = budgets.defined() ? budgets - costs * (points.times - earlier) : search(points);
          const Tensor played = epigraph_.controls_with(
              points, budgets.clamp(epigraph_.budgets[0], epigraph_.budgets[1]));
          costs = rates(*epigraph_.game, points, played).running_costs;
          earlier = points.times;
          return played.to(at.values.options());
        });
  }

  Prediction predict(const States& at) const override {
    const States points = for_network(at);
    const Tensor budgets = search(points);
    const Tensor worst = epigraph_.values(
        with_budgets(points, budgets.new_full(budgets.sizes(), epigraph_.budgets[1])));
    return {(budgets + level_ * epigraph_.unit()).to(at.values.options()),
            (worst / epigraph_.unit())
                .to(at.values.options())
                .maximum(constraints(*epigraph_.game, at))};
  }

 private:
  States for_network(const States& at) const {
    return at.to(epigraph_.network.features().options());
  }

  Tensor search(const States& at) const { return epigraph_.search(at, level_); }

  Epigraph epigraph_;
  double level_;
  EpimlSettings::Search search_;
};

class EpimlLearner final : public Learner {
 public:
  EpimlLearner(const Setup& setup, const EpimlSettings& settings)
      : setup_(setup),
        settings_(settings),
        info_(setup.game->info()),
        epigraph_(setup, settings),
        trainer_(settings.common.loop, setup.floats(),
                 settings.pretraining_steps + settings.common.schedule.steps, setup.checkpoint),
        step_(trainer_.clock().step()),
        random_(setup.random(Purpose::batches)),
        domain_(info_.domain, random_.fork(0), setup.floats()),
        budgets_(Box::cube(two_players, epigraph_.budgets[0], epigraph_.budgets[1]),
                 random_.fork(1), setup.floats()),
        times_({{0}, {info_.horizon}}, random_.fork(2), setup.floats()),
        starts_(info_.starts, setup.random(Purpose::rollouts), setup.floats()),
        weight_(at::full({}, 1, setup.floats())) {}

  void train() override {
    const Schedule& schedule = settings_.common.schedule;
    const LossTerm boundary{"boundary", settings_.boundary_weight,
                            [](const Batch& batch) { return batch["boundary"]; }};
    TrainingStage stage{.name = "boundary",
                        .schedule = {.steps = settings_.pretraining_steps,
                                     .learning_rate = schedule.learning_rate,
                                     .final_learning_rate = schedule.learning_rate},
                        .networks = epigraph_.network.networks(),
                        .memory = {{"boundary_weight", weight_}},
                        .batch = [&](const Batch& /*data*/) { return draw_batch(0, {}); },
                        .losses = {boundary}};
    trainer_.run(stage);

    stage.name = "pinn";
    stage.schedule = schedule;
    stage.schedule.window_steps = static_cast<int>(settings_.curriculum * schedule.steps);
    stage.batch = [&](const Batch& plays) { return draw_batch(settings_.states, plays); };
    stage.losses.push_back({"residual", 1, [](const Batch& batch) { return batch["residual"]; }});
    // A larger budget never harms. The PDE alone also has solutions in which it does.
    stage.losses.push_back({"monotony", settings_.monotony_weight, [&](const Batch& batch) {
                              return (batch["cost_weights"] * -settings_.scales.cost).relu();
                            }});
    stage.validate = [&] {
      return validate(*setup_.game, *policy(), settings_.scales.grid(info_), setup_.floats());
    };
    if (settings_.rollout_share > 0) {
      stage.refresh = [&] { return play(); };
      stage.refresh_every = steps_between_plays;
    }
    trainer_.run(stage);
  }

  std::shared_ptr<const Policy> policy() const override {
    return std::make_shared<EpimlPolicy>(epigraph_, settings_);
  }

  ModelTensors tensors() const override {
    ModelTensors model{.weights = epigraph_.network.weights("epigraph")};
    model.add_shape(settings_.common.shape);
    model.add_setting("network.cost_scale", settings_.scales.cost);
    model.settings["network.terminal"] = text_to_tensor(name_of(settings_.terminal));
    model.settings["epiml.budgets"] = to_tensor(settings_.budgets);
    return model;
  }

 private:
  static constexpr int steps_between_plays = 200;

  Batch play() const {
    const States nodes = simulate(*setup_.game, self_play(*policy()->start_plays()),
                                  starts_.draw(256, step_), settings_.scales.grid(info_))
                             .nodes();
    Batch plays;
    plays.add("time", nodes.times);
    plays.add("state", nodes.values);
    return plays;
  }

  /// `interior` rows in the curriculum's window, and then those at the horizon.
  States draw_points(int64_t interior, const Batch& plays) const {
    const int64_t count = std::max<int64_t>(interior, settings_.states) + settings_.boundary_states;
    const States at{at::full(count, info_.horizon, weight_.options()), domain_.draw(count, step_)};
    at.times.narrow(0, 0, interior)
        .addcmul_(times_.draw(interior, step_).flatten(), trainer_.clock().window(), -1);
    if (!plays.empty()) {
      const auto played =
          static_cast<int64_t>(settings_.rollout_share * static_cast<double>(interior));
      const Tensor rows = draw_indices(played, plays["time"].size(0), random_.fork(3), step_);
      at.times.narrow(0, 0, played).copy_(plays["time"].index_select(0, rows));
      at.values.narrow(0, 0, played).copy_(plays["state"].index_select(0, rows));
    }
    return with_budgets(at, budgets_.draw(count, step_).t());
  }

  Batch draw_batch(int64_t interior, const Batch& plays) const {
    const States at = draw_points(interior, plays);
    const auto jets = epigraph_.jets(at).split_with_sizes({interior, at.size() - interior}, 1);
    const States ends{at.times.slice(0, interior), at.values.slice(0, interior)};
    const Tensor misses = (jets[1] - epigraph_.at_horizon(ends)).select(2, jet::value).abs();
    Batch batch;
    if (interior > 0) {
      const States inside{at.times.narrow(0, 0, interior), at.values.narrow(0, 0, interior)};
      batch.add("residual", epigraph_.residuals(inside, jets[0], opposing_controls(inside)).abs());
      batch.add("cost_weights", epigraph_.cost_weights(jets[0]));
      if (settings_.adapts_weight && settings_.terminal == TerminalForm::loss)
        weight_.lerp_(mean_gradient(batch["residual"]) / (mean_gradient(misses) + 1e-12), 0.1);
    }
    batch.add("boundary", misses * weight_);
    return batch;
  }

  /// At a random budget the other player mostly evades with all its force. Each would learn to
  /// leave the evasion to the other.
  Tensor opposing_controls(const States& at) const {
    if (!settings_.searches_opponent) return {};
    const Epigraph now = epigraph_.frozen();
    const States plain = now.without_budgets(at);
    return now.controls_with(plain, now.search(plain, settings_.level));
  }

  Tensor mean_gradient(const Tensor& errors) const {
    std::vector<Tensor> parameters;
    for (const Mlp& mlp : epigraph_.network.networks()) parameters.push_back(mlp.parameters());
    return at::cat(torch::autograd::grad({errors.mean()}, parameters, {}, /*retain_graph=*/true))
        .abs()
        .mean();
  }

  Setup setup_;
  EpimlSettings settings_;
  const GameInfo& info_;
  Epigraph epigraph_;
  Trainer trainer_;
  Tensor step_;
  RandomStream random_;
  BoxSampler domain_;
  BoxSampler budgets_;
  BoxSampler times_;
  BoxSampler starts_;
  Tensor weight_;
};

}  // namespace

std::unique_ptr<Learner> make_learner(const Setup& setup, const EpimlSettings& settings) {
  return std::make_unique<EpimlLearner>(setup, settings);
}

}  // namespace emp
