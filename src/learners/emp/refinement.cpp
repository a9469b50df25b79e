// The learner's multigrid stage (the paper's Alg. 2). A cycle fits correction networks to the
// coarse-grid solution, moves A and B to their corrected values while it smooths the fine-grid
// residuals, and is undone if validation gets worse.

#include <ATen/TensorOperators.h>

#include "learners/emp/learner.hpp"
#include "learners/emp/multigrid.hpp"

namespace emp {
namespace {

/// Errors are a small share of the values, and so are the correction networks' outputs.
constexpr double correction_scale = 0.05;
constexpr double correction_learning_rate = 2e-3;
constexpr int warmup_steps = 20;

EmpNetworks make_corrections(const std::shared_ptr<const Game>& game, NetworkSettings settings,
                             uint64_t seed, const at::TensorOptions& options) {
  settings.terminal = TerminalForm::loss;
  settings.cost_scale *= correction_scale;
  settings.safety_scale *= correction_scale;
  return EmpNetworks::make(game, settings, RandomStream(Purpose::weights, seed).fork(2), options);
}

/// Value-only jets [P, nodes × N, 1] from values [P, nodes, N].
Tensor as_labels(const Tensor& values) { return values.flatten(1).unsqueeze(2); }

/// The coarse nodes of the rollouts, labelled with the corrections that FAS finds there.
Batch coarse_rows(const GameInfo& info, const EmpSettings& settings, const EmpNetworks& networks,
                  const Rollouts& rollouts) {
  const Trajectories& played = rollouts.played;
  const PeriodTerms terms = period_terms(info, rollouts.periods, settings.rollouts.multiplier);
  const auto by_node = [&](const Tensor& rows) { return rows.unflatten(1, {-1, played.size()}); };
  const auto correction = [&](const ValueNetwork& network, const Tensor& labels,
                              const BellmanOperator& bellman) {
    const Tensor values = on_grid(network, played);
    // With the exact value at T, e(T) = 0 holds even where the network misses its boundary.
    values.select(1, -1).copy_(by_node(labels.select(2, jet::value)).select(1, -1));
    return as_labels(coarse_correction(values, bellman, settings.refinement.restriction));
  };
  return rollout_rows(
      played.nodes(0, played.grid.periods + 1, 2),
      {correction(networks.cost, rollouts.labels.cost_to_go, {.costs = by_node(terms.costs)}),
       correction(networks.safety, rollouts.labels.worst_constraint,
                  {.floors = by_node(terms.worst_constraints)})});
}

/// The fine periods of the rollouts. Their labels keep the sweep's gradients, without which the
/// controls would be lost, and take the corrected values.
Batch fine_rows(const GameInfo& info, const EmpSettings& settings, const EmpNetworks& networks,
                const EmpNetworks& corrections, const Rollouts& rollouts) {
  const Trajectories& played = rollouts.played;
  const int periods = played.grid.periods;
  const auto corrected = [&](const ValueNetwork& network, const ValueNetwork& correction,
                             const Tensor& labels) {
    labels.select(2, jet::value)
        .copy_((on_grid(network, played) + prolong(on_grid(correction, played, 2))).flatten(1));
    return labels.slice(1, 0, periods * played.size());
  };
  const Tensor& effects = rollouts.labels.control_effects;
  Batch rows = rollout_rows(
      played.nodes(0, periods),
      {corrected(networks.cost, corrections.cost, rollouts.labels.cost_to_go),
       corrected(networks.safety, corrections.safety, rollouts.labels.worst_constraint),
       effects.defined() ? effects.slice(1, 0, periods * played.size()) : effects});
  const States next = played.nodes(1, periods + 1);
  const PeriodTerms terms = period_terms(info, rollouts.periods, settings.rollouts.multiplier);
  rows.add("next.time", next.times);
  rows.add("next.state", next.values);
  rows.add("next.period_cost", terms.costs);
  rows.add("next.period_constraint", terms.worst_constraints);
  return rows;
}

bool is_no_worse(const Validation& after, const Validation& before, double cost_tolerance) {
  // Where many collisions cannot be avoided, any change tips a few starts at the edge of those.
  const auto tipped = before.collisions / 20;
  return after.bellman_residual <= before.bellman_residual &&
         after.collisions <= before.collisions + tipped &&
         after.cost <= before.cost + cost_tolerance * std::abs(before.cost);
}

void restore(const EmpNetworks& networks, const EmpNetworks& saved) {
  const std::vector<Mlp> targets = networks.all();
  const std::vector<Mlp> sources = saved.all();
  for (std::size_t i = 0; i < targets.size(); ++i)
    targets[i].parameters().detach().copy_(sources[i].parameters());
}

}  // namespace

void EmpLearner::refine() {
  const RefinementSettings& refinement = settings_.refinement;
  const RolloutSampler sampler(game_, settings_, fine_grid(game_->info(), settings_),
                               refinement.plan.trajectories, setup_.random(Purpose::rollouts),
                               trainer_.clock());
  const EmpNetworks corrections = make_corrections(game_, settings_.network, setup_.seed, options_);
  const Validator fresh(game_, settings_, RandomStream(Purpose::validation, 1), options_);

  RefinementSummary summary{.cycles = refinement.cycles,
                            .residual_before = fresh(networks_).bellman_residual};
  Validation best = validator_(networks_);
  for (int cycle = 0; cycle < refinement.cycles; ++cycle) {
    const EmpNetworks saved = networks_.frozen();
    fit_corrections(corrections, sampler);
    smooth(corrections, sampler, cycle);

    const Validation result = validator_(networks_);
    const bool is_accepted = is_no_worse(result, best, refinement.cost_tolerance);
    if (is_accepted) {
      best = result;
      ++summary.accepted_cycles;
    } else {
      restore(networks_, saved);
    }
    NamedNumbers figures = result.figures;
    figures.emplace_back("accepted_cycles", summary.accepted_cycles);
    trainer_.record(is_accepted ? "cycle_accepted" : "cycle_undone", std::move(figures));
  }
  summary.residual_after = fresh(networks_).bellman_residual;
  refinement_ = summary;
}

void EmpLearner::fit_corrections(const EmpNetworks& corrections, const RolloutSampler& sampler) {
  const RefinementSettings& refinement = settings_.refinement;
  const EmpNetworks current = networks_.frozen();
  trainer_.run({.name = "correction",
                .schedule = {.steps = refinement.correction_steps,
                             .learning_rate = correction_learning_rate},
                .networks = corrections.all(),
                .memory = sampler.memory(),
                .refresh =
                    [&] {
                      return sampler.sample(current, [&](const Rollouts& rollouts) {
                        return coarse_rows(game_->info(), settings_, current, rollouts);
                      });
                    },
                .refresh_every = refinement.plan.every,
                .minibatches =
                    [&](const Batch& rows) {
                      return batches_.build(corrections, {.rollout_states = refinement.plan.states},
                                            rows);
                    },
                .loss_group = losses().add_corrections().group()});
}

void EmpLearner::smooth(const EmpNetworks& corrections, const RolloutSampler& sampler, int cycle) {
  const RefinementSettings& refinement = settings_.refinement;
  const EmpNetworks current = networks_.frozen();
  const EmpNetworks fitted_corrections = corrections.frozen();
  TrainingStage stage =
      pinn_stage(refinement.plan, fine_grid(game_->info(), settings_).control_period.duration);
  stage.name = "smoothing";
  stage.memory = sampler.memory();
  // Each cycle ends at rest, so that its validation is not a draw of the optimiser's noise.
  stage.schedule = {
      .steps = refinement.steps,
      .learning_rate = refinement.learning_rate * (refinement.cycles - cycle) / refinement.cycles,
      .final_learning_rate = settings_.training.schedule.final_learning_rate,
      .warmup_steps = warmup_steps};
  stage.refresh = [&] {
    return sampler.sample(networks_, [&](const Rollouts& rollouts) {
      return fine_rows(game_->info(), settings_, current, fitted_corrections, rollouts);
    });
  };
  trainer_.run(stage);
}

}  // namespace emp
