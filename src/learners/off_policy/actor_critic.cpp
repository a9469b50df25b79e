#include "learners/off_policy/actor_critic.hpp"

#include <ATen/TensorOperators.h>
#include <ATen/ops/_foreach_lerp.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/stack.h>
#include <ATen/ops/where.h>
#include <ATen/ops/zeros.h>

#include "games/zero_sum/batched.hpp"
#include "learners/off_policy/replay.hpp"

namespace emp {

/// What training adds to an ActorCritic: the episodes under way, the buffer and the slow copies.
class OffPolicyStage {
 public:
  OffPolicyStage(const ActorCritic& learner, const Environment& environment, uint64_t seed,
                 const ScheduleClock& clock)
      : learner_(learner),
        settings_(learner.settings_),
        environment_(environment),
        options_(clock.window().options()),
        step_(clock.step()),
        actions_(learner.sets_[0].size + learner.sets_[1].size),
        slow_(environment, settings_, RandomStream(Purpose::weights), options_),
        columns_{environment.observation_size(), actions_, two_players,
                 environment.observation_size(), 1},
        buffer_(settings_.buffer, c10::sum_integers(columns_), RandomStream(Purpose::batches, seed),
                options_),
        exploration_(actions_, RandomStream(Purpose::exploration, seed), options_),
        target_noise_(actions_, RandomStream(Purpose::exploration, seed).fork(1), options_),
        positions_(environment.starts(settings_.environments, step_)),
        critic_rate_(at::zeros({}, options_)),
        actor_rate_(at::zeros({}, options_)) {
    for (const Mlp& network : learner.networks())
      parameters_.push_back(network.parameters().detach());
    for (const Mlp& network : slow_.networks()) {
      slow_parameters_.push_back(network.parameters().detach());
      slow_parameters_.back().copy_(parameters_[slow_parameters_.size() - 1]);
    }
  }

  TrainingStage stage() {
    TrainingStage stage{
        .name = "actor_critic",
        .schedule = settings_.common.schedule,
        .networks = learner_.networks(),
        .memory = buffer_.memory(),
        .refresh = [this] { return explore(); },
        .refresh_every = settings_.steps_per_move,
        .batch = [this](const Batch& /*data*/) { return draw_batch(); },
        .losses = {{"critic", 1, [](const Batch& batch) { return batch["errors"].square(); }},
                   {"actor", 1, [](const Batch& batch) { return batch["regrets"]; }}}};
    stage.rate_factors.resize(learner_.actors_.networks().size(), actor_rate_);
    stage.rate_factors.resize(parameters_.size(), critic_rate_);
    stage.memory["positions"] = positions_;
    for (int i = 0; const Tensor& parameters : slow_parameters_)
      stage.memory["slow." + std::to_string(i++)] = parameters;
    return stage;
  }

 private:
  Tensor project(const Tensor& actions) const {
    return at::cat({zero_sum::project(learner_.sets_[0].set, learner_.own(0, actions)),
                    zero_sum::project(learner_.sets_[1].set, learner_.own(1, actions))},
                   1);
  }

  Tensor is_learning() const { return buffer_.added() >= settings_.random_moves; }

  Batch explore() const {
    const c10::NoGradGuard no_autograd;
    const Tensor observations = environment_.observe(positions_);
    const Tensor noise = exploration_.draw(settings_.environments, step_);
    const Tensor actions = project(
        at::where(is_learning(), learner_.actors_(observations).add(noise, settings_.exploration),
                  noise * 0.6));
    const Environment::Move move = environment_.move(positions_, actions);
    const Tensor has_ended = move.has_ended.unsqueeze(1);
    buffer_.add(at::cat({observations, actions, move.rewards, environment_.observe(move.positions),
                         ~has_ended * settings_.discount},
                        1));
    positions_.copy_(
        at::where(has_ended, environment_.starts(settings_.environments, step_), move.positions));
    return {};
  }

  /// Sets which networks this step moves, and lets the slow copies follow. The delay is a rate of
  /// zero and not a branch, which a CUDA graph could not replay.
  void pace() const {
    critic_rate_.copy_(is_learning());
    actor_rate_.copy_(critic_rate_ * (step_[0] % settings_.policy_delay == 0) *
                      settings_.actor_rate);
    at::_foreach_lerp_(slow_parameters_, parameters_,
                       settings_.target_rate / settings_.policy_delay);
  }

  /// [P, N, 1].
  Tensor targets(const Tensor& rewards, const Tensor& next, const Tensor& discounts) const {
    const c10::NoGradGuard no_autograd;
    Tensor actions = slow_.actors_(next);
    if (settings_.target_noise > 0) {
      const double limit = settings_.target_noise_limit;
      actions = project(
          actions +
          (settings_.target_noise * target_noise_.draw(next.size(0), step_)).clamp_(-limit, limit));
    }
    const auto least = [&](int player) {
      return slow_.critic_jets(player, next, actions).select(2, 0).amin(1, true);
    };
    return rewards.t().unsqueeze(2).addcmul(discounts, at::stack({least(0), least(1)}));
  }

  /// -Q at the actor's action, with Q's slope as its only path back to the actor: [N].
  Tensor regrets(int player, const Tensor& observations, const Tensor& played) const {
    const Actor& actor = learner_.actors_[player];
    const Tensor outputs = actor.network().values(observations);
    const Tensor action = actor.squash(outputs);
    Tensor jets;
    {
      const c10::NoGradGuard no_autograd;
      const Tensor joint = played.clone();
      learner_.own(player, joint).copy_(action);
      jets = learner_.critic_jets(player, observations, joint).select(1, 0);
    }
    Tensor slopes = jets.slice(1, 1 + observations.size(1));
    if (settings_.central_critics) slopes = learner_.own(player, slopes);
    Tensor parts = slopes * (action.detach() - action);
    if (settings_.action_penalty > 0)
      parts = parts.addcmul(outputs, outputs, settings_.action_penalty);
    return parts.sum(1) - jets.select(1, 0);
  }

  Batch draw_batch() const {
    pace();
    const std::vector<Tensor> parts =
        buffer_.draw(settings_.batch, step_).split_with_sizes(columns_, 1);
    const Tensor observations = parts[0].contiguous();
    const auto values = [&](int player) {
      return learner_.critic_jets(player, observations, parts[1]).select(2, 0);
    };
    Batch batch;
    batch.add("errors", at::stack({values(0), values(1)}) -
                            targets(parts[2], parts[3].contiguous(), parts[4]));
    batch.add("regrets",
              at::stack({regrets(0, observations, parts[1]), regrets(1, observations, parts[1])}));
    return batch;
  }

  const ActorCritic& learner_;
  const OffPolicySettings& settings_;
  const Environment& environment_;
  at::TensorOptions options_;
  Tensor step_;
  int64_t actions_;
  ActorCritic slow_;
  /// Of a row of experience: observation, actions, rewards, next observation and its discount.
  std::vector<int64_t> columns_;
  ReplayBuffer buffer_;
  NormalSampler exploration_;
  NormalSampler target_noise_;
  Tensor positions_;
  Tensor critic_rate_;
  Tensor actor_rate_;
  std::vector<Tensor> parameters_;
  std::vector<Tensor> slow_parameters_;
};

void OffPolicySettings::parameters(const Binder& bind, const std::string& section) {
  common.parameters(bind);
  const Binder own = bind.section(section);
  own("central_critics", central_critics, "Whether a critic sees both players' actions.");
  own("critics", critics, {1, 16},
      "The number of critics for each player. The target takes the least of them.");
  own("policy_delay", policy_delay, {1, 1000},
      "The number of the critics' steps for each of the actors'.");
  own("target_noise", target_noise, non_negative,
      "The deviation of the noise on the target's actions.");
  own("target_noise_limit", target_noise_limit, non_negative,
      "The size at which that noise is cut.");
  own("discount", discount, fraction, "The discount for each period.");
  own("target_rate", target_rate, fraction,
      "The share by which the target networks follow in each step.");
  own("actor_rate", actor_rate, positive,
      "The actors' learning rate as a multiple of the critics'.");
  own("action_penalty", action_penalty, non_negative,
      "The weight of the actors' squared outputs, which keeps tanh from saturating.");
  own("exploration", exploration, non_negative,
      "The deviation of the noise on the actions that are played.");
  own("random_moves", random_moves, step_count,
      "The number of random moves that fill the buffer before learning begins.");
  own("environments", environments, trajectory_count, "The number of plays that run side by side.");
  own("steps_a_move", steps_per_move, some_steps,
      "The number of optimiser steps between two moves of those plays.");
  own("batch", batch, state_count, "The number of moves that a step fits.");
  own("buffer", buffer, {static_cast<double>(environments), 2e7},
      "The number of moves that are remembered.");
}

ActorCritic::ActorCritic(const Environment& environment, const OffPolicySettings& settings,
                         const RandomStream& random, const at::TensorOptions& options)
    : settings_(settings),
      sets_(environment.action_sets()),
      actors_(sets_, settings.common.shape_for(environment.observation_size()),
              settings.common.backend, random.fork(two_players), options) {
  for (int player = 0; player < two_players; ++player) {
    const int actions =
        settings.central_critics ? sets_[0].size + sets_[1].size : sets_[player].size;
    critics_.emplace_back(settings.critics,
                          settings.common.shape_for(environment.observation_size() + actions),
                          settings.common.backend, random.fork(player), options);
  }
}

void ActorCritic::train(const Environment& environment, uint64_t seed, Trainer& trainer,
                        const std::function<NamedNumbers()>& validate) const {
  OffPolicyStage training(*this, environment, seed, trainer.clock());
  TrainingStage stage = training.stage();
  stage.validate = validate;
  trainer.run(stage);
}

ActorCritic ActorCritic::frozen() const {
  ActorCritic copy = *this;
  copy.actors_ = actors_.frozen();
  for (MultiMlp& critics : copy.critics_) critics = critics.frozen();
  return copy;
}

Tensor ActorCritic::own(int player, const Tensor& actions) const {
  return actions.narrow(1, player == 0 ? 0 : sets_[0].size, sets_.at(player).size);
}

Tensor ActorCritic::critic_jets(int player, const Tensor& observations,
                                const Tensor& actions) const {
  return critics_[player].jets(
      at::cat({observations, settings_.central_critics ? actions : own(player, actions)}, 1));
}

std::vector<Mlp> ActorCritic::networks() const {
  return join({actors_.networks(), critics_[0].heads(), critics_[1].heads()});
}

}  // namespace emp
