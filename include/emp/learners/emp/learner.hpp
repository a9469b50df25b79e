#pragma once

/// EMP from start to end: boundary pre-training, the PINN with rollouts, and multigrid refinement.
///
///     TrainingLog log;
///     EmpLearner learner(game, settings, seed, at::kCPU, log);
///     learner.train();
///     const EmpPolicy policy(game, learner.networks(), settings.control);

#include <optional>

#include "emp/learners/emp/batches.hpp"
#include "emp/learners/emp/validation.hpp"

namespace emp {

struct RefinementSummary {
  int cycles = 0;
  int accepted_cycles = 0;
  /// B's Bellman residual on starts that neither training nor the acceptance test has seen.
  double residual_before = 0;
  double residual_after = 0;
};

class EmpLearner {
 public:
  EmpLearner(std::shared_ptr<const Game> game, const EmpSettings& settings, uint64_t seed,
             at::Device device, TrainingLog& log);

  /// Runs every stage that the settings enable.
  void train();

  void pretrain();
  void train_pinn();
  void refine();

  const EmpNetworks& networks() const { return networks_; }
  const std::optional<RefinementSummary>& refinement() const { return refinement_; }

 private:
  /// The stage that trains A and B on the residual, the boundary and, given a plan, rollouts.
  Stage pinn_stage(const std::optional<RolloutPlan>& plan) const;
  void fit_corrections(const EmpNetworks& corrections, const RolloutSampler& sampler);
  void smooth(const EmpNetworks& corrections, const RolloutSampler& sampler, int cycle);

  std::shared_ptr<const Game> game_;
  EmpSettings settings_;
  uint64_t seed_;
  at::TensorOptions options_;
  EmpNetworks networks_;
  Trainer trainer_;
  BatchBuilder batches_;
  Validator validator_;
  std::optional<RefinementSummary> refinement_;
};

}  // namespace emp
