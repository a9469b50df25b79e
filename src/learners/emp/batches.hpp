#pragma once

/// Builds the named tensors that `emp/loss.hpp` lists. A and B run once a step, on all parts
/// together, and `cost` and `safety` are their jets on all of them.

#include "learners/emp/rollouts.hpp"

namespace emp {

struct BatchParts {
  int interior_states = 0;
  int boundary_states = 0;
  int rollout_states = 0;    ///< 0 takes all.
  bool stays_whole = false;  ///< For a loss whose error at one row depends on other rows.
};

/// Adds what follows from the `interior` part's points and jets. `penalty_share` scales P.
void add_interior_terms(Batch& batch, const Game& game, const EmpSettings& settings,
                        const Tensor& penalty_share);

/// Adds g at the `boundary` part's points, if a term reads it.
void add_boundary_terms(Batch& batch, const Game& game, const EmpSettings& settings);

class BatchBuilder {
 public:
  BatchBuilder(std::shared_ptr<const Game> game, EmpSettings settings, const RandomStream& random,
               const ScheduleClock& clock);

  /// `rollouts` holds the rows that the `rollout` and `next` parts are drawn from. It may be empty.
  /// `anchors`, unless it is, gives its share of them.
  Minibatches build(const EmpNetworks& networks, const BatchParts& parts,
                    const Batch& rollouts = {}, const Batch& anchors = {}) const;

 private:
  Batch labelled_rows(const Batch& rollouts, const Batch& anchors, int count) const;
  void add_uniform_points(Batch& batch, const BatchParts& parts) const;
  void add_budgets(Batch& batch, const Batch& rollouts) const;

  std::shared_ptr<const Game> game_;
  EmpSettings settings_;
  BoxSampler domain_;
  RandomStream times_;
  BoxSampler budgets_;
  RandomStream rows_;
  RandomStream anchor_rows_;
  Tensor step_;
  Tensor window_;
  Tensor penalty_share_;
};

}  // namespace emp
