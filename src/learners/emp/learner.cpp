#include "emp/learners/emp/learner.hpp"

#include <utility>

#include "emp/learners/emp/loss_terms.hpp"

namespace emp {
namespace {

int64_t total_steps(const EmpSettings& settings) {
  const RefinementSettings& refinement = settings.refinement;
  const int64_t cycles = refinement.enabled ? refinement.cycles : 0;
  return settings.training.pretraining_steps + settings.training.schedule.steps +
         cycles * (refinement.correction_steps + refinement.steps);
}

}  // namespace

EmpLearner::EmpLearner(const Setup& setup, const EmpSettings& settings, int64_t more_steps)
    : setup_(setup),
      game_(setup.game),
      settings_(settings),
      options_(setup.floats()),
      networks_(
          EmpNetworks::make(game_, settings.network, setup.random(Purpose::weights), options_)),
      trainer_(settings.training.loop, options_, total_steps(settings) + more_steps,
               setup.checkpoint),
      batches_(game_, settings, setup.random(Purpose::batches), trainer_.clock()),
      validator_(game_, settings, RandomStream(Purpose::validation), options_) {}

std::shared_ptr<const Policy> EmpLearner::policy() const {
  return std::make_shared<EmpPolicy>(game_, networks_, settings_.control);
}

Json EmpLearner::summary() const {
  if (!refinement_) return Json::object();
  return {{"refinement",
           {{"cycles", refinement_->cycles},
            {"accepted_cycles", refinement_->accepted_cycles},
            {"bellman_residual_before", refinement_->residual_before},
            {"bellman_residual_after", refinement_->residual_after}}}};
}

std::function<NamedNumbers()> EmpLearner::validation() const {
  if (settings_.training.validation_starts == 0) return {};
  return [this] { return validator_(networks_).figures; };
}

void EmpLearner::train() {
  pretrain();
  train_pinn();
  if (settings_.refinement.enabled) refine();
}

void EmpLearner::pretrain() {
  const TrainingSettings& training = settings_.training;
  const BatchParts parts{.boundary_states =
                             settings_.residual.states + settings_.residual.boundary_states};
  trainer_.run(
      {.name = "boundary",
       .schedule = {.steps = training.pretraining_steps,
                    .learning_rate = training.schedule.learning_rate,
                    .final_learning_rate = training.schedule.learning_rate,
                    .warmup_steps = training.schedule.warmup_steps},
       .networks = networks_.all(),
       .minibatches = [&](const Batch& /*data*/) { return batches_.build(networks_, parts); },
       .losses = boundary_losses(settings_)});
}

void EmpLearner::train_pinn() {
  const TrainingSettings& training = settings_.training;
  const RolloutPlan& plan = settings_.rollouts.plan;
  const RolloutSampler sampler(
      game_, settings_,
      TimeGrid::covering(game_->info().horizon, plan.period, training.integration_step),
      plan.trajectories, setup_.random(Purpose::rollouts), trainer_.clock());
  TrainingStage stage = pinn_stage(settings_.rollouts.enabled ? std::optional(plan) : std::nullopt);
  stage.name = "pinn";
  stage.schedule = training.schedule;
  stage.schedule.window_steps = static_cast<int>(training.curriculum * stage.schedule.steps);
  stage.schedule.first_penalty = training.first_penalty;
  stage.schedule.penalty_steps = static_cast<int>(training.penalty_ramp * stage.schedule.steps);
  if (settings_.rollouts.enabled) {
    stage.refresh = [&] {
      return sampler.sample(networks_, [](const Rollouts& rollouts) {
        return rollout_rows(rollouts.played.nodes(), rollouts.labels);
      });
    };
  }
  stage.validate = validation();
  trainer_.run(stage);
}

TrainingStage EmpLearner::pinn_stage(const std::optional<RolloutPlan>& plan) const {
  const BatchParts parts{
      .interior_states = settings_.residual.enabled ? settings_.residual.states : 0,
      .boundary_states = settings_.residual.boundary_states,
      .rollout_states = plan ? plan->states : 0};
  TrainingStage stage{.networks = networks_.all(),
                      .refresh_every = plan ? plan->every : 1,
                      .minibatches = [this, parts](const Batch& rollouts) {
                        return batches_.build(networks_, parts, rollouts);
                      }};
  if (settings_.residual.enabled) stage.add(residual_losses(settings_));
  stage.add(boundary_losses(settings_));
  if (plan) stage.add(rollout_losses(*game_, settings_, options_));
  stage.add(own_losses(*game_, settings_));
  return stage;
}

}  // namespace emp
