#include "learners/emp/settings.hpp"

namespace emp {
namespace {

void bind_networks(const Binder& bind, NetworkSettings& network) {
  bind_network(bind, network.shape, network.backend);
  bind("terminal", network.terminal, {"exact", "loss"},
       "Whether the cost network meets the terminal cost by its form, or through a loss.");
  bind("cost_scale", network.cost_scale, positive, "The factor on the cost network's output.");
  bind("safety_scale", network.safety_scale, positive,
       "The factor on the safety network's output.");
}

void bind_training(const Binder& bind, TrainingSettings& training) {
  bind("pretraining_steps", training.pretraining_steps, step_count,
       "The number of first steps that fit the terminal condition alone.");
  bind_descent(bind, training.schedule, training.loop);
  bind("curriculum", training.curriculum, fraction,
       "The share of the steps over which the residual's time window grows to the whole horizon.");
  bind("integration_step", training.integration_step, positive,
       "The integration step of the training's plays.");
  bind("validation_starts", training.validation_starts, trajectory_count,
       "The number of starts that are played for each row of the log.");
}

void bind_residual(const Binder& bind, ResidualSettings& residual) {
  bind("enabled", residual.enabled, "Whether the Hamilton-Jacobi residual is among the losses.");
  bind("form", residual.form, {"per_branch", "combined"},
       "One residual for each network, or one for the paper's max(A, B - z).");
  bind("states", residual.states, state_count,
       "The number of uniform states that a step takes the residual at. Each counts once for every "
       "player.");
  bind("boundary_states", residual.boundary_states, state_count,
       "The number of uniform states that a step fits the terminal condition at.");
  bind("least_budget_range", residual.least_budget_range, positive,
       "The least range that the combined residual draws its cost budget z from.");
}

void bind_plan(const Binder& bind, RolloutPlan& plan) {
  bind("trajectories", plan.trajectories, trajectory_count, "The number of plays in a batch.");
  bind("every", plan.every, some_steps, "The number of steps after which a new batch is played.");
  bind("states", plan.states, {0, state_count.highest},
       "The number of their states that a step fits. 0 takes all.");
}

void bind_rollouts(const Binder& bind, RolloutSettings& rollouts) {
  bind("enabled", rollouts.enabled,
       "Whether the main stage learns from the controller's own plays. Refinement always does.");
  bind("period", rollouts.plan.period, positive,
       "The time for which a control is held in those plays.");
  bind_plan(bind, rollouts.plan);
  bind("sweep", rollouts.sweep, {"held", "newton"},
       "Whether a label is the gradient of the play's cost with all controls held, or the costate "
       "of the nearby equilibrium.");
  bind("multiplier", rollouts.multiplier, {"smooth", "jump"},
       "Whether a constraint enters the labels through its penalty, or as the paper's fixed jump "
       "at a violation.");
  bind("jump", rollouts.jump, positive, "The size of that jump.");
  bind("deviating_share", rollouts.deviating_share, fraction,
       "The share of the plays in which one player at first deviates from the controller.");
  bind("hard_share", rollouts.hard_share, {0, 0.5},
       "The share of the plays that start near those which were furthest from an equilibrium. "
       "Only the Newton sweep measures that, so the other has no such plays.");
  bind("hard_focus", rollouts.hard_focus, {1, 16},
       "The power by which the states that are fitted crowd toward the start of those plays. With "
       "1 they are spread evenly.");
}

void bind_refinement(const Binder& bind, RefinementSettings& refinement) {
  bind("enabled", refinement.enabled, "Whether multigrid refinement follows the main stage.");
  bind("grid_step", refinement.plan.period, positive,
       "The period of the fine grid. The coarse grid has twice that.");
  bind_plan(bind, refinement.plan);
  bind("restriction", refinement.restriction, {"doubled", "printed"},
       "Whether a residual is doubled on the coarse grid, or left as the paper prints it.");
  bind("cycles", refinement.cycles, {1, 1e4}, "The number of refinement cycles.");
  bind("correction_steps", refinement.correction_steps, some_steps,
       "The number of steps in a cycle that fit the correction networks.");
  bind("steps", refinement.steps, some_steps,
       "The number of steps in a cycle that train the networks themselves.");
  bind("learning_rate", refinement.learning_rate, positive,
       "The learning rate of the first cycle. Later ones have less.");
  bind("cost_tolerance", refinement.cost_tolerance, non_negative,
       "The relative rise in validation cost above which a cycle is undone.");
}

void bind_losses(const Binder& bind, LossWeights& losses) {
  bind("residual", losses.residual, non_negative, "The weight of the cost network's residual.");
  bind("safety_residual", losses.safety_residual, non_negative,
       "The weight of the safety network's residual.");
  bind("boundary", losses.boundary, non_negative, "The weight of the terminal conditions.");
  bind("value", losses.value, non_negative,
       "The weight of the cost network's error against the cost that a play incurred.");
  bind("gradient", losses.gradient, non_negative, "The weight of the error of its gradient.");
  bind("safety", losses.safety, non_negative,
       "The weight of the safety network's error against the worst constraint value that a play "
       "met.");
  bind("safety_gradient", losses.safety_gradient, non_negative,
       "The weight of the error of its gradient, where that value is a violation.");
  bind("gradient_weights", losses.gradient_weights, {"controls", "uniform", "domain"},
       "Weighs a gradient's entries by their effect on the player's own controls, all alike, or by "
       "the domain's widths.");
  bind("other_gradients", losses.other_gradients, non_negative,
       "With the first of those, the relative weight of the entries that set no control.");
  bind("under_prediction", losses.under_prediction, positive,
       "How many times more it costs to predict too little danger than too much.");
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
  settings.refinement = {.plan = {.period = 0.02, .trajectories = 500, .every = 10, .states = 0},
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
                     .gradient_weights = GradientWeights::uniform,
                     .under_prediction = 1};
  return settings;
}

EmpSettings self_supervised_settings() {
  EmpSettings settings;
  // An untrained A forces all starts to pass on one side, and later training keeps to that side.
  settings.control.safety_branch = false;
  return settings;
}

EmpSettings anchored_settings(const GameInfo& info) {
  EmpSettings settings = self_supervised_settings();
  // The size of a play's cost. With more, the optimiser's noise drowns the slopes that set
  // controls.
  settings.network.cost_scale = 10;
  // A slow game needs no more steps than resolve an encounter.
  const double period = settings.rollouts.plan.period;
  settings.training.integration_step =
      period / std::clamp(count_pieces(period * info.units.time, info.units.pace / 4), 2, 5);
  settings.training.first_penalty = 1;
  settings.rollouts.sweep = SweepKind::newton;
  settings.rollouts.plan.every = 8;
  // A solution takes far longer with more players, and a detour does not.
  constexpr int anchor_plays = 3000;
  settings.anchors.starts = info.players <= two_players ? 1000 : 200;
  settings.anchors.detours = anchor_plays / settings.anchors.starts - 1;
  settings.rollouts.hard_share = 0.25;
  settings.residual.enabled = false;
  settings.refinement.enabled = false;
  settings.losses.control = 1;
  // The plays end at the horizon too, and a stiff g over the whole domain would swamp them.
  settings.losses.boundary = 0;
  settings.training.schedule.steps = 6000;
  // In open loop the value's gradient is not the costate, so a firm fit of it bends the controls.
  settings.losses.value = 0.03;
  settings.losses.gradient = 0.001;
  settings.losses.gradient_weights = GradientWeights::domain;
  return settings;
}

/// Chosen on the tuning starts of the paper's three cases, together.
EmpSettings newton_settings() {
  EmpSettings settings;
  settings.training.schedule.steps = 10'000;
  // Labels keep a play on its side, so the cheapest paths must choose that while the wall is low.
  settings.training.first_penalty = 0.01;
  settings.rollouts.sweep = SweepKind::newton;
  // These labels hardly depend on the controller that played, so they keep for longer.
  settings.rollouts.plan.every = settings.refinement.plan.every = 16;
  settings.rollouts.deviating_share = 0;
  settings.refinement.correction_steps = 50;
  settings.refinement.steps = 400;
  settings.refinement.learning_rate = 4e-4;
  settings.losses.residual = 0.003;
  settings.losses.value = 0.4;
  settings.losses.control = 1.5;
  settings.losses.safety_gradient = 0.03;
  settings.losses.bellman = 0.2;
  settings.losses.other_gradients = 0.2;
  // Below this, B evades as safely for less.
  settings.control = {.safety_branch = true, .safety_threshold = 5};
  return settings;
}

EmpSettings fast_settings(const GameInfo& info, Recipe recipe) {
  if (recipe == Recipe::anchored) return anchored_settings(info);
  return recipe == Recipe::newton ? newton_settings() : self_supervised_settings();
}

/// A game in the paper's units was written for training without anchors. Three settings need the
/// paper's own sweep.
Recipe usual_recipe(const Binder& bind, const GameInfo& info, bool is_paper) {
  RolloutSettings asked{.sweep = SweepKind::newton};
  bind_rollouts(Binder(bind.config()).section("rollouts"), asked);
  if (is_paper || !asked.enabled || asked.multiplier == Multiplier::jump)
    return Recipe::self_supervised;
  if (!info.has_standard_units) return Recipe::anchored;
  return asked.sweep == SweepKind::held ? Recipe::self_supervised : Recipe::newton;
}

/// Makes each loss free of the game's units. A gradient's weights give it the unit √(cost / time)
/// times that of its function over the cost's, and A is always of the size of c.
void scale_losses(LossWeights& losses, const Units& units) {
  losses.residual *= units.time / units.cost;
  losses.bellman *= units.time / units.cost;
  losses.value /= units.cost;
  losses.gradient *= std::sqrt(units.time / units.cost);
  losses.control *= std::sqrt(units.time / units.cost);
  losses.control_width *= std::sqrt(units.cost / units.time);
  losses.safety_residual *= units.time;
  losses.safety_bellman *= units.time;
  losses.safety_gradient *= std::sqrt(units.time * units.cost);
}

}  // namespace

EmpSettings EmpSettings::defaults(const GameInfo& info, bool is_paper, Recipe recipe) {
  const Units& units = info.units;
  EmpSettings settings = is_paper ? paper_settings() : fast_settings(info, recipe);
  if (info.equilibrium == EquilibriumKind::feedback) settings.rollouts.sweep = SweepKind::newton;
  settings.cost_unit = units.cost;
  settings.network.cost_scale *= units.cost;
  settings.residual.least_budget_range *= units.cost;
  settings.training.integration_step *= units.time;
  settings.rollouts.plan.period *= units.time;
  settings.refinement.plan.period *= units.time;
  if (is_paper) {
    // The paper weighs the residual of a period by 1, and the loss is of that residual's rate.
    settings.losses.bellman = settings.losses.safety_bellman = settings.refinement.plan.period;
    return settings;
  }

  scale_losses(settings.losses, units);
  // Otherwise the network would spend itself on cancelling g.
  if (units.is_terminal_cost_stiff) settings.network.terminal = TerminalForm::loss;
  return settings;
}

EmpSettings EmpSettings::from(const Binder& bind, const GameInfo& info, bool is_paper) {
  Recipe recipe = usual_recipe(bind, info, is_paper);
  bind("recipe", recipe, {"anchored", "newton", "self_supervised"},
       "Chooses the defaults of the keys below. The first also learns from solved training starts. "
       "The others learn from their own plays alone, and the last has the paper's sweep.");
  if (is_paper && recipe != Recipe::self_supervised)
    bind.refuse("recipe", "must be 'self_supervised' in the paper's profile");
  EmpSettings settings = defaults(info, is_paper, recipe);
  settings.parameters(bind);
  if (settings.rollouts.sweep == SweepKind::held && info.equilibrium == EquilibriumKind::feedback)
    bind.refuse("rollouts.sweep",
                "must be 'newton' for a feedback equilibrium, since held controls do not react");
  return settings;
}

SweepOptions EmpSettings::sweep(const GameInfo& info, const at::TensorOptions& options) const {
  SweepOptions result{rollouts.multiplier, rollouts.jump};
  if (rollouts.sweep == SweepKind::newton)
    result.newton.emplace(info, NewtonGoal{info.equilibrium}, options);
  return result;
}

void EmpSettings::bind_pinn(const Binder& bind) {
  bind_networks(bind.section("network"), network);
  bind_training(bind.section("training"), training);
  bind_residual(bind.section("residual"), residual);
  bind("losses.reduction", training.loop.reduction, {"mean", "sum"},
       "How each loss combines its rows.");
  bind_losses(bind.section("losses"), losses);
  bind("control.safety_branch", control.safety_branch,
       "Whether a player follows the safety network where that predicts a violation.");
  bind("control.safety_threshold", control.safety_threshold, {},
       "The prediction above which it does.");
  own_losses = bind_own_losses(bind.section("losses"));
}

void EmpSettings::parameters(const Binder& bind) {
  bind_pinn(bind);
  bind("training.first_penalty", training.first_penalty,
       {.lowest = 0, .highest = 1, .excludes_lowest = true},
       "The share of its full size that the penalty begins with.");
  bind("training.penalty_ramp", training.penalty_ramp, fraction,
       "The share of the steps over which the penalty rises to its full size.");
  bind_rollouts(bind.section("rollouts"), rollouts);
  bind_refinement(bind.section("refinement"), refinement);
  bind("losses.bellman", losses.bellman, non_negative,
       "The weight of the cost network's error over one period, in refinement.");
  bind("losses.safety_bellman", losses.safety_bellman, non_negative,
       "The same for the safety network.");
  bind("losses.control", losses.control, non_negative,
       "The weight of the error in the controls, measured by what it costs.");
  bind("losses.control_width", losses.control_width, positive,
       "That error counts by its square below this size, and linearly above it.");
  bind("anchors.starts", anchors.starts, {0, trajectory_count.highest},
       "The number of training starts that the ground truth's solver solves. With 0, no solution "
       "enters the training.");
  bind("anchors.detours", anchors.detours, {0, 100},
       "How often each solution is played again with a disturbance, which shows how to return to "
       "it.");
  bind("anchors.steps", anchors.steps, step_count,
       "The number of steps that fit those solutions alone, before the main stage.");
  bind("anchors.share", anchors.share, {0, 0.99}, "Their share of the main stage's rows.");
  bind("anchors.whitening", anchors.whitening, {0, 1e3},
       "The most that the networks' first layer may magnify a direction in which the solutions "
       "hardly vary. 0 leaves it as it is.");
  if (rollouts.sweep == SweepKind::held && losses.control > 0)
    bind.refuse("rollouts.sweep",
                "is 'held', and `losses.control` needs 'newton'. Set it to 0, or set `recipe: "
                "self_supervised`");
  if (rollouts.sweep == SweepKind::newton && rollouts.multiplier == Multiplier::jump)
    bind.refuse("rollouts.multiplier",
                "cannot be 'jump' with a Newton sweep. Set `recipe: self_supervised`");

  if (!residual.enabled && !rollouts.enabled) {
    bind.refuse("rollouts.enabled",
                "and 'residual.enabled' are both false, which leaves nothing to learn from. "
                "`recipe: self_supervised` has the residual");
  }
}

}  // namespace emp
