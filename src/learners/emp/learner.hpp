#pragma once

/// EMP from start to end: boundary pre-training, the PINN with rollouts, and multigrid refinement.
///
///     Checkpoint checkpoint;  // One that keeps only the log.
///     EmpLearner learner({game, checkpoint, seed, at::kCPU}, settings);
///     learner.train();
///     const auto policy = learner.policy();

#include <optional>

#include "learners/emp/batches.hpp"
#include "learners/emp/loss_terms.hpp"
#include "learners/emp/validation.hpp"
#include "learners/learner.hpp"

namespace emp {

struct RefinementSummary {
  int cycles = 0;
  int accepted_cycles = 0;
  /// B's Bellman residual on starts that neither training nor the acceptance test has seen.
  double residual_before = 0;
  double residual_after = 0;
};

class EmpLearner : public Learner {
 public:
  /// `more_steps` are those that a derived learner adds.
  EmpLearner(const Setup& setup, const EmpSettings& settings, int64_t more_steps = 0);

  /// Runs every stage that the settings enable.
  void train() override;
  std::shared_ptr<const Policy> policy() const override;
  ModelTensors tensors() const override { return networks_.tensors(); }
  Json summary() const override;

  void pretrain();
  void fit_anchors();
  void train_pinn();
  void refine();

  const EmpNetworks& networks() const { return networks_; }
  const std::optional<RefinementSummary>& refinement() const { return refinement_; }

 protected:
  const Setup& setup() const { return setup_; }
  Trainer& trainer() { return trainer_; }
  const BatchBuilder& batches() const { return batches_; }
  std::function<NamedNumbers()> validation() const;
  /// With no terms yet.
  PinnLosses losses() const { return {*game_, settings_, trainer_.clock().penalty_share()}; }

 private:
  /// The stage that trains A and B on the residual, the boundary and, given a plan, rollouts. A
  /// `bellman_period` adds the fine grid's residuals.
  TrainingStage pinn_stage(const std::optional<RolloutPlan>& plan,
                           std::optional<double> bellman_period = {}) const;

  void fit_corrections(const EmpNetworks& corrections, const RolloutSampler& sampler);
  void smooth(const EmpNetworks& corrections, const RolloutSampler& sampler, int cycle);

  Setup setup_;
  std::shared_ptr<const Game> game_;
  EmpSettings settings_;

  at::TensorOptions options_;
  EmpNetworks networks_;
  Trainer trainer_;
  BatchBuilder batches_;
  Validator validator_;
  Batch anchors_;
  Json anchor_summary_;
  std::vector<Tensor> input_maps_;
  std::optional<RefinementSummary> refinement_;
};

}  // namespace emp
