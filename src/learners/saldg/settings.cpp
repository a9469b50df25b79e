#include "learners/saldg/settings.hpp"

namespace emp::zero_sum {

SaldgSettings SaldgSettings::paper() {
  SaldgSettings settings{.controls = Controls::learned,
                         .refits = 0,
                         .fit = Fit::adam,
                         .width = 32,
                         .nodes = 64,
                         .attempts = 6};  // Both kinds of guess, as they are, longer and shorter.
  settings.common.schedule.steps = 6000;
  settings.common.shape.adaptive_slope = false;
  settings.common.loop.optimiser = {.kind = OptimiserKind::adam, .beta2 = 0.999};
  return settings;
}

void SaldgSettings::parameters(const Binder& bind, const GameInfo& info) {
  common.parameters(bind);
  const Binder own = bind.section("saldg");
  own("controls", controls, {"exact", "learned"},
      "Whether the controls are the Hamiltonian's exact saddle, or networks that are trained on "
      "it.");
  own("batch", batch, state_count, "The number of points in a step of those networks.");
  own("refits", refits, {0, 100}, "How often they are fitted again near the paths.");
  own("refit_steps", refit_steps, some_steps, "The number of steps in each such fit.");
  own("fit", fit, {"marquardt", "adam"}, "The optimiser of the state and costate networks.");
  own("width", width, {1, 256}, "The width of the state and costate networks.");
  own("nodes", nodes, {4, 1024},
      "The number of times at which the optimality conditions are fitted.");
  own("adam_steps", adam_steps, some_steps, "The number of steps for one path, with Adam.");
  own("adam_rate", adam_rate, positive, "Its learning rate.");
  own("boundary_weight", boundary_weight, positive,
      "The weight of the end conditions against the differential equations: the paper's α₂ over "
      "α₁.");
  own("attempts", attempts, {1, 1000}, "The number of guesses that are tried for a start.");
  if (controls == Controls::learned || fit == Fit::adam) tolerance = 1e-2;
  own("tolerance", tolerance, positive,
      "The mean square residual under which a path has converged. With Adam or learned controls "
      "the default is 1e-2.");
  own("payoff", payoff, {"own", "surrogate"}, "The game's own payoff, or its surrogate.");
  own("horizon", horizon, non_negative,
      "The time that the networks' input runs to. With 0 it ends at the final time.");
  own("feedback_steps", feedback_steps, some_steps,
      "The number of steps that fit the feedback policy's value network.");
  own("feedback_batch", feedback_batch, state_count, "The number of points in each.");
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
  own("reward", reward, {"heuristic", "control"},
      "The shaping reward of the paper's appendix, or the change in the payoff.");
  own("shaping_share", shaping_share, fraction,
      "The weight of the shaping reward against the terminal one.");
  timing.parameters(own);
  if (reward == Reward::heuristic && !info.has_heuristic)
    own.refuse("reward", "cannot be 'heuristic': this game has no `heuristic_rewards`");
}

}  // namespace emp::zero_sum
