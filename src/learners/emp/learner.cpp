#include "learners/emp/learner.hpp"

#include <utility>

#include "learners/emp/solved_starts.hpp"
#include "learners/method.hpp"

namespace emp {
namespace {

int64_t total_steps(const EmpSettings& settings) {
  const RefinementSettings& refinement = settings.refinement;
  const int64_t cycles = refinement.enabled ? refinement.cycles : 0;
  const int64_t on_anchors = settings.anchors.starts > 0 ? settings.anchors.steps : 0;
  return settings.training.pretraining_steps + on_anchors + settings.training.schedule.steps +
         cycles * (refinement.correction_steps + refinement.steps);
}

Method bind_emp(const Binder& config, const Game& game, bool is_paper) {
  const EmpSettings settings = EmpSettings::from(config, game.info(), is_paper);
  return {
      .make_learner =
          [settings](const Setup& setup) { return std::make_unique<EmpLearner>(setup, settings); },
      .emp = settings,
      .is_rehearsed = true};
}

[[maybe_unused]] const bool has_emp = Methods::add(default_method, {bind_emp});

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
  Json result = Json::object();
  if (!anchors_.empty()) result["anchors"] = anchor_summary_;
  if (!refinement_) return result;
  result["refinement"] = {{"cycles", refinement_->cycles},
                          {"accepted_cycles", refinement_->accepted_cycles},
                          {"bellman_residual_before", refinement_->residual_before},
                          {"bellman_residual_after", refinement_->residual_after}};
  return result;
}

std::function<NamedNumbers()> EmpLearner::validation() const {
  if (settings_.training.validation_starts == 0) return {};
  return [this] { return validator_(networks_).figures; };
}

void EmpLearner::train() {
  pretrain();
  if (settings_.anchors.starts > 0) fit_anchors();
  train_pinn();
  if (settings_.refinement.enabled) refine();
}

void EmpLearner::pretrain() {
  if (setup_.is_continued) return;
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
       .loss_group = losses().add_boundaries(settings_.residual.form).group()});
}

void EmpLearner::fit_anchors() {
  const SolvedStarts solved(setup_, settings_, settings_.anchors.starts, Accuracy::sketch,
                            settings_.anchors.detours);
  anchors_ = solved.rows;
  anchor_summary_ = solved.summary;
  if (const double max_gain = settings_.anchors.whitening; max_gain > 0) {
    const Tensor inputs =
        Encoder(game_, options_)({anchors_["rollout.time"], anchors_["rollout.state"]});
    const std::vector<Tensor> own =
        inputs.flatten(0, 1).tensor_split(std::ssize(networks_.cost.networks()));
    for (const Mlp& network : networks_.all()) {
      // Trained weights need only the optimiser's part of the whitening.
      input_maps_.push_back(whiten_inputs(setup_.is_continued ? network.frozen() : network,
                                          own[input_maps_.size() % own.size()], max_gain));
    }
  }
  if (setup_.is_continued) return;
  Schedule schedule = settings_.training.schedule;
  schedule.steps = settings_.anchors.steps;
  schedule.final_learning_rate = schedule.learning_rate;
  const BatchParts parts{.rollout_states = settings_.rollouts.plan.states};
  trainer_.run(
      {.name = "anchors",
       .schedule = schedule,
       .networks = networks_.all(),
       .input_maps = input_maps_,
       .minibatches =
           [&](const Batch& /*data*/) { return batches_.build(networks_, parts, anchors_); },
       .loss_group = losses().add_rollouts().group(),
       .validate = validation()});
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
  stage.memory = sampler.memory();
  stage.schedule = training.schedule;
  if (!setup_.is_continued) {
    stage.schedule.window_steps = static_cast<int>(training.curriculum * stage.schedule.steps);
    stage.schedule.first_penalty = training.first_penalty;
    stage.schedule.penalty_steps = static_cast<int>(training.penalty_ramp * stage.schedule.steps);
  }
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

TrainingStage EmpLearner::pinn_stage(const std::optional<RolloutPlan>& plan,
                                     std::optional<double> bellman_period) const {
  const BatchParts parts{
      .interior_states = settings_.residual.enabled ? settings_.residual.states : 0,
      .boundary_states = settings_.residual.boundary_states,
      .rollout_states = plan ? plan->states : 0};
  // The anchors have no later nodes for a Bellman residual.
  const Batch anchors = bellman_period ? Batch() : anchors_;
  TrainingStage stage{.networks = networks_.all(),
                      .input_maps = input_maps_,
                      .refresh_every = plan ? plan->every : 1,
                      .minibatches = [this, parts, anchors](const Batch& rollouts) {
                        return batches_.build(networks_, parts, rollouts, anchors);
                      }};
  PinnLosses terms = losses();
  if (settings_.residual.enabled) terms.add_residuals();
  terms.add_boundaries(settings_.residual.form);
  if (plan) terms.add_rollouts();
  if (bellman_period) terms.add_bellman(*bellman_period);
  stage.loss_group = terms.group();
  stage.losses = own_losses(*game_, settings_);
  return stage;
}

}  // namespace emp
