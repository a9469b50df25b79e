#pragma once

/// The defaults are the `fast` profile; `docs/zero_sum.md` explains each setting.

#include "learners/off_policy/actor_critic.hpp"
#include "sim/zero_sum/play.hpp"

namespace emp::zero_sum {

enum class Fit : std::uint8_t { marquardt, adam };
enum class Controls : std::uint8_t { exact, learned };
enum class Payoff : std::uint8_t { own, surrogate };
enum class Reward : std::uint8_t { heuristic, control };

struct SaldgSettings {
  /// The control networks and their pre-training. The optimiser serves every stage.
  CommonSettings common{.shape = {.depth = 2},
                        .schedule = {.steps = 2000, .learning_rate = 3e-3, .warmup_steps = 20}};
  int batch = 256;
  Controls controls = Controls::exact;
  int refits = 2;
  int refit_steps = 1000;

  Fit fit = Fit::marquardt;
  int width = 24;  ///< Of the state and costate networks.
  int nodes = 48;
  int adam_steps = 8000;
  double adam_rate = 3e-3;
  double boundary_weight = 1;  ///< The paper's α₂ over its α₁.
  int attempts = 20;
  double tolerance = 1e-13;

  Payoff payoff = Payoff::own;
  double horizon = 0;  ///< The paper's T. With 0 the networks' time ends at the final time.

  int feedback_steps = 8000;
  int feedback_batch = 1024;

  const CommonSettings& networks() const { return common; }
  bool uses_surrogate() const { return payoff == Payoff::surrogate; }

  static SaldgSettings paper();
  void parameters(const Binder& bind, const GameInfo& info);
};

struct ReinforcementSettings {
  OffPolicySettings learner;
  Reward reward = Reward::heuristic;
  double shaping_share = 0.5;  ///< The paper's mixing weight.
  Timing timing;

  const CommonSettings& networks() const { return learner.common; }
  static ReinforcementSettings defaults(bool is_td3, bool is_paper);
  void parameters(const Binder& bind, const GameInfo& info);
};

}  // namespace emp::zero_sum
