#pragma once

/// Builds the named tensors that EMP's losses read. A and B run once a step, on all parts together.
///
///     interior   uniform, in the curriculum's window   flow, cost_rate, constraint, budget
///     boundary   uniform, at the horizon               terminal_cost, constraint, budget
///     rollout    on the controller's own rollouts      cost_label, safety_label
///     next       one period on, in refinement          period_cost, period_constraint
///
/// Each part also has `time`, `state`, `cost` (B) and `safety` (A). A tensor is named
/// `part.tensor`. `cost`, `safety` and the labels are jets, [P, N, 2 + x]. `flow` is (0, 1, f), so
/// a jet times it, summed, is the rate of change under the played controls.

#include "emp/learners/emp/rollouts.hpp"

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

/// Adds what follows from the `boundary` part's points.
void add_boundary_terms(Batch& batch, const Game& game);

class BatchBuilder {
 public:
  BatchBuilder(std::shared_ptr<const Game> game, EmpSettings settings, const RandomStream& random,
               const ScheduleClock& clock);

  /// `rollouts` holds the rows that the `rollout` and `next` parts are drawn from. It may be empty.
  Minibatches build(const EmpNetworks& networks, const BatchParts& parts,
                    const Batch& rollouts = {}) const;

 private:
  Batch draw_rows(const Batch& rollouts, int count) const;
  void add_uniform_points(Batch& batch, const BatchParts& parts) const;
  void add_budgets(Batch& batch, const Batch& rollouts) const;

  std::shared_ptr<const Game> game_;
  EmpSettings settings_;
  BoxSampler domain_;
  BoxSampler times_;
  BoxSampler budgets_;
  RandomStream rows_;
  Tensor step_;
  Tensor window_;
  Tensor penalty_share_;
};

}  // namespace emp
