#include "emp/learners/saldg/settings.hpp"

namespace emp::zero_sum {

SaldgSettings SaldgSettings::paper() {
  SaldgSettings settings{.controls = Controls::learned,
                         .refits = 0,
                         .fit = Fit::adam,
                         .width = 32,
                         .nodes = 64,
                         .attempts = 3};
  settings.common.schedule.steps = 6000;
  settings.common.shape.adaptive_slope = false;
  settings.common.loop.optimiser = {.kind = OptimiserKind::adam, .beta2 = 0.999};
  return settings;
}

void SaldgSettings::parameters(const Binder& bind, const GameInfo& info) {
  common.parameters(bind);
  const Binder own = bind.section("saldg");
  own("controls", controls, {"exact", "learned"});
  own("batch", batch, state_count);
  own("refits", refits, {0, 100});
  own("refit_steps", refit_steps, some_steps);
  own("fit", fit, {"marquardt", "adam"});
  own("width", width, {1, 256});
  own("nodes", nodes, {4, 1024});
  own("adam_steps", adam_steps, some_steps);
  own("adam_rate", adam_rate, positive);
  own("boundary_weight", boundary_weight, positive);
  own("attempts", attempts, {1, 1000});
  if (controls == Controls::learned || fit == Fit::adam) tolerance = 1e-2;
  own("tolerance", tolerance, positive);
  own("payoff", payoff, {"own", "surrogate"});
  own("horizon", horizon, non_negative);
  own("feedback_steps", feedback_steps, some_steps);
  own("feedback_batch", feedback_batch, state_count);
  if (uses_surrogate() && !info.has_surrogate)
    own.refuse("payoff", "cannot be 'surrogate': this game has no `surrogate_payoff`");
}

ReinforcementSettings ReinforcementSettings::defaults(bool is_td3, bool is_paper) {
  OffPolicySettings learner{
      .common = {.shape = {.depth = 2, .activation = Activation::relu, .adaptive_slope = false},
                 .schedule = {.steps = 100'000, .learning_rate = 1e-3, .final_learning_rate = 1e-3},
                 .loop = {.optimiser = {.kind = OptimiserKind::adam, .beta2 = 0.999}}},
      .critics = is_td3 ? 2 : 1,
      .policy_delay = is_td3 ? 2 : 1,
      .target_noise = is_td3 ? 0.2 : 0};
  if (!is_paper) {
    learner.common.schedule = {.steps = 12'000, .learning_rate = 2e-3};
    learner.target_rate = 0.03;
    learner.discount = 0.98;
    learner.actor_rate = 0.5;
    learner.action_penalty = 1e-5;
    learner.exploration = 0.3;
    learner.environments = 32;
    learner.steps_per_move = 2;
  }
  // Over a short period one action hardly shows in Q, and DDPG then overrates loitering.
  return {.learner = learner, .timing = {.period = is_paper ? 0.05 : 0.2}};
}

void ReinforcementSettings::parameters(const Binder& bind, const GameInfo& info) {
  learner.parameters(bind, "reinforcement");
  const Binder own = bind.section("reinforcement");
  if (!info.has_heuristic) reward = Reward::control;
  own("reward", reward, {"heuristic", "control"});
  own("shaping_share", shaping_share, fraction);
  timing.parameters(own);
  if (reward == Reward::heuristic && !info.has_heuristic)
    own.refuse("reward", "cannot be 'heuristic': this game has no `heuristic_rewards`");
}

}  // namespace emp::zero_sum
