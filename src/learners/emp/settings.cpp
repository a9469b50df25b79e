#include "emp/learners/emp/settings.hpp"

namespace emp {
namespace {

void bind_networks(const Binder& bind, NetworkSettings& network) {
  bind_network(bind, network.shape, network.backend);
  bind("terminal", network.terminal, {"exact", "loss"});
  bind("cost_scale", network.cost_scale, positive);
  bind("safety_scale", network.safety_scale, positive);
}

void bind_training(const Binder& bind, TrainingSettings& training) {
  bind("pretraining_steps", training.pretraining_steps, step_count);
  bind_descent(bind, training.schedule, training.loop);
  bind("curriculum", training.curriculum, fraction);
  bind("integration_step", training.integration_step, positive);
  bind("validation_starts", training.validation_starts, trajectory_count);
}

void bind_residual(const Binder& bind, ResidualSettings& residual) {
  bind("enabled", residual.enabled);
  bind("form", residual.form, {"per_branch", "combined"});
  bind("states", residual.states, state_count);
  bind("boundary_states", residual.boundary_states, state_count);
  bind("least_budget_range", residual.least_budget_range, positive);
}

void bind_plan(const Binder& bind, RolloutPlan& plan) {
  bind("trajectories", plan.trajectories, trajectory_count);
  bind("every", plan.every, some_steps);
  bind("states", plan.states, {0, state_count.highest});
}

void bind_rollouts(const Binder& bind, RolloutSettings& rollouts) {
  bind("enabled", rollouts.enabled);
  bind("period", rollouts.plan.period, positive);
  bind_plan(bind, rollouts.plan);
  bind("multiplier", rollouts.multiplier, {"smooth", "jump"});
  bind("jump", rollouts.jump, positive);
  bind("deviating_share", rollouts.deviating_share, fraction);
}

void bind_refinement(const Binder& bind, RefinementSettings& refinement) {
  bind("enabled", refinement.enabled);
  bind("grid_step", refinement.plan.period, positive);
  bind_plan(bind, refinement.plan);
  bind("restriction", refinement.restriction, {"doubled", "printed"});
  bind("cycles", refinement.cycles, {1, 1e4});
  bind("correction_steps", refinement.correction_steps, some_steps);
  bind("steps", refinement.steps, some_steps);
  bind("learning_rate", refinement.learning_rate, positive);
  bind("cost_tolerance", refinement.cost_tolerance, non_negative);
}

void bind_losses(const Binder& bind, LossWeights& losses) {
  bind("residual", losses.residual, non_negative);
  bind("safety_residual", losses.safety_residual, non_negative);
  bind("boundary", losses.boundary, non_negative);
  bind("value", losses.value, non_negative);
  bind("gradient", losses.gradient, non_negative);
  bind("safety", losses.safety, non_negative);
  bind("safety_gradient", losses.safety_gradient, non_negative);
  bind("gradient_weights", losses.gradient_weights, {"controls", "uniform"});
  bind("other_gradients", losses.other_gradients, non_negative);
  bind("under_prediction", losses.under_prediction, positive);
}

EmpSettings paper_settings() {
  EmpSettings settings;
  settings.network.terminal = TerminalForm::loss;
  settings.rollouts.deviating_share = 0;
  settings.training = {
      .pretraining_steps = 20'000,
      .schedule = {.steps = 300'000, .learning_rate = 1e-3, .final_learning_rate = 1e-6},
      .curriculum = 1,
      .first_penalty = 1,
      .loop = {.optimiser = {.kind = OptimiserKind::adam, .beta2 = 0.999},
               .reduction = Reduction::sum,
               .log_every = 1000}};
  // A state is a row for each player, so these are the paper's 60,000 rows.
  settings.residual = {.form = ResidualForm::combined, .states = 29'000, .boundary_states = 1'000};
  settings.rollouts.plan = {.period = 0.05, .trajectories = 500, .every = 10, .states = 0};
  settings.refinement = {
      .plan = {.period = 0.02, .trajectories = 500, .every = 10'000, .states = 0},
      .cycles = 15,
      .correction_steps = 1'000,
      .steps = 10'000,
      .learning_rate = 1e-3};
  settings.losses = {.residual = 1,
                     .safety_residual = 1,
                     .boundary = 1500,
                     .value = 1,
                     .gradient = 1,
                     .safety = 1,
                     .safety_gradient = 1,
                     .bellman = 1,
                     .safety_bellman = 1,
                     .gradient_weights = GradientWeights::uniform,
                     .under_prediction = 1};
  return settings;
}

/// Makes each loss free of the game's units. A gradient's weights give it the unit √(cost / time)
/// times that of its function over the cost's, and A is always of the size of c.
void scale_losses(LossWeights& losses, const Units& units) {
  losses.residual *= units.time / units.cost;
  losses.bellman *= units.time / units.cost;
  losses.value /= units.cost;
  losses.gradient *= std::sqrt(units.time / units.cost);
  losses.safety_residual *= units.time;
  losses.safety_bellman *= units.time;
  losses.safety_gradient *= std::sqrt(units.time * units.cost);
}

}  // namespace

EmpSettings EmpSettings::defaults(const Units& units, bool is_paper) {
  EmpSettings settings = is_paper ? paper_settings() : EmpSettings();
  settings.cost_unit = units.cost;
  settings.network.cost_scale *= units.cost;
  settings.residual.least_budget_range *= units.cost;
  settings.training.integration_step *= units.time;
  settings.rollouts.plan.period *= units.time;
  settings.refinement.plan.period *= units.time;
  if (is_paper) return settings;

  scale_losses(settings.losses, units);
  // An untrained A forces all starts to pass on one side, and later training keeps to that side.
  settings.control.safety_branch = false;
  // Otherwise the network would spend itself on cancelling g.
  if (units.is_terminal_cost_stiff) settings.network.terminal = TerminalForm::loss;
  return settings;
}

void EmpSettings::bind_pinn(const Binder& bind) {
  bind_networks(bind.section("network"), network);
  bind_training(bind.section("training"), training);
  bind_residual(bind.section("residual"), residual);
  bind("losses.reduction", training.loop.reduction, {"mean", "sum"});
  bind_losses(bind.section("losses"), losses);
  bind("control.safety_branch", control.safety_branch);
  bind("control.safety_threshold", control.safety_threshold);
  own_losses = bind_own_losses(bind.section("losses"));
}

void EmpSettings::parameters(const Binder& bind) {
  bind_pinn(bind);
  bind("training.first_penalty", training.first_penalty,
       {.lowest = 0, .highest = 1, .excludes_lowest = true});
  bind("training.penalty_ramp", training.penalty_ramp, fraction);
  bind_rollouts(bind.section("rollouts"), rollouts);
  bind_refinement(bind.section("refinement"), refinement);
  bind("losses.bellman", losses.bellman, non_negative);
  bind("losses.safety_bellman", losses.safety_bellman, non_negative);

  if (!residual.enabled && !rollouts.enabled) {
    bind.refuse("rollouts.enabled",
                "and 'residual.enabled' are both false, which leaves nothing to learn from");
  }
}

}  // namespace emp
