// MADDPG: the penalised game as an Environment for the off-policy core.

#include <ATen/TensorOperators.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/constant_pad_nd.h>
#include <ATen/ops/stack.h>

#include "learners/baselines/baselines.hpp"
#include "learners/sampling.hpp"
#include "learners/validation.hpp"

namespace emp {
namespace {

/// A position is a time and then a state. Rewards are minus the costs, in cost scales.
class PenalisedGame final : public Environment {
 public:
  PenalisedGame(const Setup& setup, const MaddpgSettings& settings)
      : game(setup.game),
        encoder(game, setup.floats()),
        controls(game->info().controls, setup.floats()),
        cost_scale(settings.scales.cost),
        penalty_share_(settings.penalty_share),
        control_period_(settings.scales.grid(game->info()).control_period),
        starts_(game->info().starts, setup.random(Purpose::rollouts), setup.floats()) {}

  ActionSets action_sets() const override {
    return {ActionSet{game->info().num_controls(0)}, ActionSet{game->info().num_controls(1)}};
  }
  int64_t observation_size() const override { return encoder.inputs(); }

  Tensor starts(int64_t count, const Tensor& step) const override {
    return at::constant_pad_nd(starts_.draw(count, step), {1, 0});
  }

  Tensor observe(const Tensor& positions) const override {
    return encoder(states_of(positions))[0];
  }

  Move move(const Tensor& positions, const Tensor& actions) const override {
    const OutcomeLayout layout = game->info().outcome_layout();
    const Tensor results = outcomes(*game, states_of(positions), controls.from_unit(actions),
                                    control_period_, Derivatives::none)
                               .values;
    const Tensor times = positions.slice(1, 0, 1) + control_period_.duration;
    const Tensor states = results.narrow(1, 0, layout.states);
    const Tensor has_ended = times > game->info().horizon - control_period_.duration / 2;
    const Tensor costs =
        results.narrow(1, layout.running_cost(0), two_players)
            .add(results.narrow(1, layout.penalty(0), two_players), penalty_share_) +
        has_ended * terminal_costs(*game, states).select(2, jet::value).t();
    return {at::cat({times, states}, 1), costs / -cost_scale, has_ended.flatten()};
  }

  std::shared_ptr<const Game> game;
  Encoder encoder;
  UnitScale controls;
  double cost_scale;

 private:
  static States states_of(const Tensor& positions) {
    return {positions.select(1, 0), positions.slice(1, 1)};
  }

  double penalty_share_;
  ControlPeriod control_period_;
  BoxSampler starts_;
};

class MaddpgPolicy final : public Policy {
 public:
  MaddpgPolicy(PenalisedGame environment, const ActorCritic& learner)
      : environment_(std::move(environment)), learner_(learner.frozen()) {}

  Tensor controls(const States& at) const override {
    return environment_.controls.from_unit(learner_.actors()(observe(at))).to(at.values.options());
  }

  Prediction predict(const States& at) const override {
    const Tensor observations = observe(at);
    const Tensor actions = learner_.actors()(observations);
    const auto value = [&](int player) {
      return learner_.critic_jets(player, observations, actions).select(2, 0).mean(1);
    };
    return {(at::stack({value(0), value(1)}) * -environment_.cost_scale).to(at.values.options())};
  }

 private:
  Tensor observe(const States& at) const {
    return environment_.encoder(at.to(environment_.encoder.features().options()))[0];
  }

  PenalisedGame environment_;
  ActorCritic learner_;
};

class MaddpgLearner final : public Learner {
 public:
  MaddpgLearner(const Setup& setup, const MaddpgSettings& settings)
      : setup_(setup),
        settings_(settings),
        environment_(setup, settings),
        learner_(environment_, settings.learner, setup.random(Purpose::weights), setup.floats()) {
    settings.scales.apply_gain(learner_.networks());
  }

  void train() override {
    const CommonSettings& common = settings_.learner.common;
    Trainer trainer(common.loop, setup_.floats(), common.schedule.steps, setup_.checkpoint);
    learner_.train(environment_, setup_.seed, trainer, [&] {
      return validate(*setup_.game, *policy(), settings_.scales.grid(setup_.game->info()),
                      setup_.floats());
    });
  }

  std::shared_ptr<const Policy> policy() const override {
    return std::make_shared<MaddpgPolicy>(environment_, learner_);
  }

  ModelTensors tensors() const override {
    ModelTensors model{.weights = layer_tensors("actor_critic", learner_.networks())};
    model.weights["actor_critic.features"] = environment_.encoder.features();
    model.add_shape(settings_.learner.common.shape);
    model.add_setting("network.cost_scale", settings_.scales.cost);
    model.add_setting("maddpg.critics", settings_.learner.critics);
    return model;
  }

 private:
  Setup setup_;
  MaddpgSettings settings_;
  PenalisedGame environment_;
  ActorCritic learner_;
};

}  // namespace

std::unique_ptr<Learner> make_learner(const Setup& setup, const MaddpgSettings& settings) {
  return std::make_unique<MaddpgLearner>(setup, settings);
}

}  // namespace emp
