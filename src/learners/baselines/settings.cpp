#include "learners/baselines/baselines.hpp"

namespace emp {
namespace {

/// The paper's optimiser for all its baselines.
constexpr TrainerOptions paper_loop{.optimiser = {.kind = OptimiserKind::adam, .beta2 = 0.999}};

void bind_budgets(const Binder& bind, BudgetRange& budgets) {
  bind("budgets", budgets, {}, "The range of the cost budget z, in cost scales.");
  if (budgets[0] >= budgets[1])
    bind.refuse("budgets", "must be [lower, upper] with lower below upper");
}

}  // namespace

Scales::Scales(const Units& units) {
  period *= units.time;
  integration_step *= units.time;
  cost *= units.cost;
}

void Scales::adapt_to_exploration() {
  period *= 3;
  input_gain = 4;
}

void Scales::apply_gain(const std::vector<Mlp>& networks) const {
  for (const Mlp& mlp : networks)
    layer_views(mlp.shape(), mlp.parameters().detach()).front().weights.mul_(input_gain);
}

void Scales::parameters(const Binder& bind, const GameInfo& info) {
  bind("network.input_gain", input_gain, positive,
       "The factor on the first layer's initial weights.");
  bind("network.cost_scale", cost, positive, "The size of the costs, as the networks see them.");
  bind("training.period", period, {info.horizon / 1000, info.horizon},
       "The time for which a control is held in the method's own plays.");
  bind("training.integration_step", integration_step, {info.horizon / 1e6},
       "The integration step of those plays.");
}

EpimlSettings EpimlSettings::defaults(const GameInfo& info, bool is_paper) {
  EpimlSettings settings{
      .common = {.shape = {.activation = Activation::sin},
                 .schedule = {.steps = 14'000, .learning_rate = 4e-3, .warmup_steps = 200},
                 .loop = {.log_every = 2000}},
      .scales = Scales(info.units)};
  settings.scales.input_gain = 3;
  if (!is_paper) return settings;
  settings.common.schedule = {.steps = 330'000, .learning_rate = 1e-3, .final_learning_rate = 1e-6};
  settings.common.loop = paper_loop;
  settings.terminal = TerminalForm::loss;
  settings.pretraining_steps = 20'000;
  settings.curriculum = 1;
  settings.scales.input_gain = 5;
  settings.states = 60'000;
  settings.boundary_states = 1'000;
  settings.adapts_weight = true;
  settings.search = Search::once;
  settings.searches_opponent = false;
  settings.rollout_share = 0;
  settings.level = 0;
  settings.monotony_weight = 0;
  settings.budgets = {0, 3};
  return settings;
}

void EpimlSettings::parameters(const Binder& bind, const GameInfo& info) {
  common.parameters(bind);
  scales.parameters(bind, info);
  bind("network.terminal", terminal, {"exact", "loss"},
       "Whether the network meets the terminal condition by its form, or through a loss.");
  bind("training.pretraining_steps", pretraining_steps, step_count,
       "The number of first steps that fit the terminal condition alone.");
  bind("training.curriculum", curriculum, fraction,
       "The share of the steps over which the residual's time window grows to the whole horizon.");
  const Binder own = bind.section("epiml");

  own("states", states, state_count, "The number of states that a step takes the residual at.");
  own("boundary_states", boundary_states, state_count,
      "The number of states that a step fits the terminal condition at.");
  own("rollout_share", rollout_share, fraction,
      "The share of the states that come from the policy's own plays. They carry no labels.");
  own("boundary_weight", boundary_weight, non_negative, "The weight of the terminal condition.");
  own("adapts_weight", adapts_weight,
      "Whether that weight balances the two losses' gradients, as in the authors' code.");
  own("monotony_weight", monotony_weight, non_negative,
      "The weight of a loss against V rising with z. The PDE alone has such solutions, and "
      "training finds them.");
  bind_budgets(own, budgets);
  own("level", level, {},
      "The policy acts at the least budget whose V is at most this. At 0 the best play touches the "
      "constraint.");
  own("searches_opponent", searches_opponent,
      "Whether the residual has the other player act at its least safe budget, or at a random "
      "one.");
  own("search", search, {"once", "always"},
      "Whether the budget is searched at the start and then spent, or searched at every step.");
}

EhpinnSettings EhpinnSettings::defaults(const GameInfo& info, bool is_paper) {
  EhpinnSettings settings{.pinn = EmpSettings::defaults(info, is_paper)};
  EmpSettings& pinn = settings.pinn;
  pinn.refinement.enabled = false;
  pinn.training.first_penalty = 1;
  pinn.control.safety_branch = true;
  pinn.rollouts.multiplier = Multiplier::jump;  // The residual then has l without P.
  pinn.residual.form = ResidualForm::combined;
  if (!is_paper) {
    pinn.training.schedule = {.steps = 20'000, .learning_rate = 4e-3, .warmup_steps = 200};
    pinn.losses.value *= 0.5;
    pinn.losses.residual *= 0.3;
    return settings;
  }
  pinn.training.schedule.steps = 200'000;
  pinn.losses = {.residual = 1,
                 .boundary = 0.02,
                 .value = 0.5,
                 .gradient = 0.1,
                 .safety = 0.1,
                 .safety_gradient = 0.1,
                 .gradient_weights = GradientWeights::uniform,
                 .under_prediction = 1};
  settings.data_starts = 500;
  settings.data_states = 0;
  settings.balances_residual = true;
  return settings;
}

void EhpinnSettings::parameters(const Binder& bind, const GameInfo& /*info*/) {
  pinn.bind_pinn(bind);

  const Binder own = bind.section("ehpinn");
  own("data_starts", data_starts, trajectory_count,
      "The number of training starts that the ground truth's solver solves.");
  own("data_states", data_states, {0, state_count.highest},
      "The number of their states that a step fits. 0 takes all.");
  own("data_steps", data_steps, step_count,
      "The number of steps on the solutions alone, as in the authors' code.");
  own("balances_residual", balances_residual,
      "Whether each step rescales the residual to the size of the cost network's boundary loss.");
  if (balances_residual && pinn.network.terminal == TerminalForm::exact)
    own.refuse("balances_residual",
               "needs a boundary loss to balance: set network.terminal to 'loss'");
}

EppoSettings EppoSettings::defaults(const GameInfo& info, bool is_paper) {
  EppoSettings settings{
      .common = {.shape = {.depth = 2},
                 .schedule = {.steps = 12'000, .learning_rate = 4e-3, .warmup_steps = 50},
                 .loop = {.optimiser = {.max_gradient_norm = 2}, .log_every = 2000}},
      .scales = Scales(info.units)};
  if (!is_paper) {
    settings.scales.adapt_to_exploration();
    return settings;
  }
  settings.common = {
      .schedule = {.steps = 1'150'000, .learning_rate = 1e-5, .final_learning_rate = 1e-6},
      .loop = paper_loop};
  settings.common.loop.log_every = 10'000;
  settings.trajectories = 1000;
  settings.every = 10'000;
  settings.states = 0;
  settings.discount = 0.99;
  settings.standardises_each_play = true;
  settings.clip = 0.2;
  settings.entropy = 0.01;
  settings.trace_decay = 0.95;
  settings.margin = 0.2;
  return settings;
}

void EppoSettings::parameters(const Binder& bind, const GameInfo& info) {
  common.parameters(bind);
  scales.parameters(bind, info);
  const Binder own = bind.section("eppo");
  own("trajectories", trajectories, {1, 2e4}, "The number of plays in a batch.");
  own("every", every, some_steps, "The number of steps after which a new batch is played.");
  own("states", states, {0, state_count.highest},
      "The number of the plays' states that a step fits. 0 takes all.");
  own("discount", discount, {.lowest = 0, .highest = 1, .excludes_lowest = true},
      "The discount for each period.");
  own("trace_decay", trace_decay, fraction, "The λ of generalised advantage estimation.");
  own("standardises_each_play", standardises_each_play,
      "Whether advantages are standardised within each play, or all together.");
  own("clip", clip, positive, "How far from 1 the ratio of probabilities may move.");
  own("entropy", entropy, non_negative, "The weight of the policy's entropy.");
  own("first_deviation", first_deviation, positive,
      "The deviation of the policy's noise at the start.");
  own("actor_rate", actor_rate, positive,
      "The policy's learning rate as a multiple of the critics'.");
  bind_budgets(own, budgets);
  own("margin", margin, {},
      "The policy acts at the least budget whose constraint value is this far below 0.");
}

MaddpgSettings MaddpgSettings::defaults(const GameInfo& info, bool is_paper) {
  MaddpgSettings settings{
      .learner = {.common = {.shape = {.depth = 2},
                             .schedule = {.steps = 40'000, .learning_rate = 4e-3},
                             .loop = {.log_every = 2500}},
                  .central_critics = true,
                  .discount = 1,
                  .target_rate = 0.05,
                  .action_penalty = 1e-2,
                  .exploration = 0.4,
                  .environments = 64,
                  .steps_per_move = 2,
                  .batch = 256,
                  .buffer = 50'000},
      .scales = Scales(info.units),
      .penalty_share = 0.5};
  if (!is_paper) {
    settings.scales.adapt_to_exploration();
    return settings;
  }
  // 500 plays of 60 periods for each 10,000 steps, and a buffer that starts with 1,000.
  settings.learner = {.common = {.schedule = {.steps = 1'200'000,
                                              .learning_rate = 1e-5,
                                              .final_learning_rate = 1e-6},
                                 .loop = paper_loop},
                      .central_critics = true,
                      .discount = 0.99,
                      .random_moves = 60'000,
                      .environments = 500,
                      .steps_per_move = 167,
                      .batch = 60'000,
                      .buffer = 1'000'000};
  settings.learner.common.loop.log_every = 10'000;
  settings.penalty_share = 1;
  return settings;
}

void MaddpgSettings::parameters(const Binder& bind, const GameInfo& info) {
  learner.parameters(bind, "maddpg");
  scales.parameters(bind, info);
  bind("maddpg.penalty_share", penalty_share, non_negative,
       "The share of the penalty that enters the rewards.");
}

}  // namespace emp
