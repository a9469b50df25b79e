#pragma once

/// Deterministic actor-critic learning from a replay buffer, for two players at once. Its settings
/// make it DDPG (Lillicrap et al., 2016), TD3 (Fujimoto et al., 2018) or MADDPG (Lowe et al.,
/// 2017).
///
///     critic i:   Qᵢ(o, a) toward rᵢ + γ minⱼ Q′ᵢⱼ(o′, μ′(o′) + noise)
///     actor i:    up the slope of Qᵢ by its own action
///
/// Primes mark slowly averaged copies. A central critic sees both players' actions.

#include "learners/actor.hpp"

namespace emp {

/// Episodes of a game, side by side. No call may move a number to or from the host.
class Environment {
 public:
  struct Move {
    Tensor positions;
    Tensor rewards;    ///< Floats: [N, P].
    Tensor has_ended;  ///< [N]
  };

  virtual ~Environment() = default;

  virtual ActionSets action_sets() const = 0;
  virtual int64_t observation_size() const = 0;
  /// First positions, one a row. `step` is the ScheduleClock's.
  virtual Tensor starts(int64_t count, const Tensor& step) const = 0;
  /// Floats of about unit size: [N, observation_size].
  virtual Tensor observe(const Tensor& positions) const = 0;
  /// `actions` are as `Actors` gives them.
  virtual Move move(const Tensor& positions, const Tensor& actions) const = 0;
};

struct OffPolicySettings {
  CommonSettings common;
  bool central_critics = false;
  int critics = 1;  ///< For each player. The target takes the least.
  int policy_delay = 1;
  double target_noise = 0;
  double target_noise_limit = 0.5;
  double discount = 0.995;
  double target_rate = 0.005;
  double actor_rate = 1;      ///< The actors' learning rate over the critics'.
  double action_penalty = 0;  ///< On the square of an actor's outputs, against saturation.
  double exploration = 0.1;
  int random_moves = 2000;  ///< These fill the buffer before learning begins.
  int environments = 1;     ///< Each makes a move...
  int steps_per_move = 1;   ///< ...every so many steps.
  int batch = 128;
  int buffer = 100'000;

  /// The learner's own keys are under `section`.
  void parameters(const Binder& bind, const std::string& section);
};

class ActorCritic {
 public:
  ActorCritic(const Environment& environment, const OffPolicySettings& settings,
              const RandomStream& random, const at::TensorOptions& options);

  void train(const Environment& environment, uint64_t seed, Trainer& trainer,
             const std::function<NamedNumbers()>& validate = {}) const;

  /// See Mlp::frozen.
  ActorCritic frozen() const;

  const Actors& actors() const { return actors_; }
  /// The player's critics' jets [N, critics, 1 + inputs], from observations and joint actions.
  Tensor critic_jets(int player, const Tensor& observations, const Tensor& actions) const;
  /// The actors', and then the critics'.
  std::vector<Mlp> networks() const;

 private:
  friend class OffPolicyStage;

  /// The player's own part of joint actions.
  Tensor own(int player, const Tensor& actions) const;

  OffPolicySettings settings_;
  ActionSets sets_;
  Actors actors_;
  std::vector<MultiMlp> critics_;
};

}  // namespace emp
