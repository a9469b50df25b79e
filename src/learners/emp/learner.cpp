#include "emp/learners/emp/learner.hpp"

#include <utility>

#include "emp/learners/emp/loss_terms.hpp"

namespace emp {
namespace {

int64_t total_steps(const EmpSettings& settings) {
  const RefinementSettings& refinement = settings.refinement;
  const int64_t cycles = refinement.enabled ? refinement.cycles : 0;
  return settings.training.pretraining_steps + settings.training.steps +
         cycles * (refinement.correction_steps + refinement.steps);
}

}  // namespace

EmpLearner::EmpLearner(std::shared_ptr<const Game> game, const EmpSettings& settings, uint64_t seed,
                       at::Device device, TrainingLog& log)
    : game_(std::move(game)),
      settings_(settings),
      seed_(seed),
      options_(at::TensorOptions(device).dtype(at::kFloat)),
      networks_(EmpNetworks::make(game_, settings.network, RandomStream(Purpose::weights, seed),
                                  options_)),
      trainer_(settings.training.loop, options_, total_steps(settings), log),
      batches_(game_, settings, RandomStream(Purpose::batches, seed), trainer_.clock()),
      validator_(game_, settings, RandomStream(Purpose::validation), options_) {}

void EmpLearner::train() {
  if (settings_.training.pretraining_steps > 0) pretrain();
  train_pinn();
  if (settings_.refinement.enabled) refine();
}

void EmpLearner::pretrain() {
  const TrainingSettings& training = settings_.training;
  const BatchParts parts{.boundary_states =
                             settings_.residual.states + settings_.residual.boundary_states};
  trainer_.run({.name = "boundary",
                .schedule = {.steps = training.pretraining_steps,
                             .learning_rate = training.learning_rate,
                             .final_learning_rate = training.learning_rate,
                             .warmup_steps = training.warmup_steps},
                .networks = networks_.all(),
                .batch = [&](const Batch& /*data*/) { return batches_.build(networks_, parts); },
                .losses = boundary_losses(settings_)});
}

void EmpLearner::train_pinn() {
  const TrainingSettings& training = settings_.training;
  const RolloutPlan& plan = settings_.rollouts.plan;
  const RolloutSampler sampler(
      game_, settings_,
      TimeGrid::covering(game_->info().horizon, plan.period, training.integration_step),
      plan.trajectories, RandomStream(Purpose::rollouts, seed_), trainer_.clock());
  Stage stage = pinn_stage(settings_.rollouts.enabled ? std::optional(plan) : std::nullopt);
  stage.name = "pinn";
  stage.schedule = {.steps = training.steps,
                    .learning_rate = training.learning_rate,
                    .final_learning_rate = training.final_learning_rate,
                    .warmup_steps = training.warmup_steps,
                    .window_steps = static_cast<int>(training.curriculum * training.steps),
                    .first_penalty = training.first_penalty,
                    .penalty_steps = static_cast<int>(training.penalty_ramp * training.steps)};
  if (settings_.rollouts.enabled) {
    stage.refresh = [&] {
      return sampler.sample(networks_, [](const Rollouts& rollouts) {
        return rollout_rows(rollouts.played.nodes(), rollouts.labels);
      });
    };
  }
  if (training.validation_starts > 0)
    stage.validate = [&] { return validator_(networks_).figures(); };
  trainer_.run(stage);
}

Stage EmpLearner::pinn_stage(const std::optional<RolloutPlan>& plan) const {
  const BatchParts parts{
      .interior_states = settings_.residual.enabled ? settings_.residual.states : 0,
      .boundary_states = settings_.residual.boundary_states,
      .rollout_states = plan ? plan->states : 0};
  Stage stage{.networks = networks_.all(),
              .refresh_every = plan ? plan->every : 1,
              .batch = [this, parts](const Batch& rollouts) {
                return batches_.build(networks_, parts, rollouts);
              }};
  if (settings_.residual.enabled) stage.add(residual_losses(settings_));
  stage.add(boundary_losses(settings_));
  if (plan) stage.add(rollout_losses(*game_, settings_, options_));
  return stage;
}

}  // namespace emp
