#pragma once

/// EMP's losses (the paper's Eq. 14), over the tensors that `batches.hpp` names. All but that on
/// the controls are L1.

#include "emp/games/game.hpp"
#include "learners/emp/loss_kernels.hpp"
#include "learners/emp/settings.hpp"
#include "learners/trainer.hpp"

namespace emp {

/// Collects a stage's terms, which one kernel then finds together.
class PinnLosses {
 public:
  /// `penalty_share` is the number on the device that scales P.
  PinnLosses(const Game& game, EmpSettings settings, Tensor penalty_share);

  /// The Hamilton-Jacobi equations, on the `interior` part.
  PinnLosses& add_residuals();
  /// The terminal condition, on the `boundary` part.
  PinnLosses& add_boundaries(ResidualForm form);
  /// Values and gradients against the backward sweep, on the `rollout` part.
  PinnLosses& add_rollouts();
  /// The fine grid's Bellman residuals, on the `rollout` and `next` parts.
  PinnLosses& add_bellman(double period);
  /// Values alone against the `rollout` part's labels, for multigrid's correction networks.
  PinnLosses& add_corrections();

  /// Each term's error for each player and point: [P × points, terms]. It is not differentiable.
  Tensor errors(const Batch& batch) const;

  /// It holds a copy of this object.
  LossGroup group() const;

 private:
  struct Term {
    PinnTerm kind;
    LossGroup::Term about;
    const char* part;
  };

  void add(PinnTerm kind, const char* part, std::string name, double weight);
  template <class T>
  PinnLossRows<T> rows_of_batch(const Batch& batch) const;

  const Game* game_;
  EmpSettings settings_;
  Tensor penalty_share_;
  Tensor slot_weights_;
  double period_ = 0;
  std::vector<Term> terms_;
};

/// Those that users have registered. They refer to `game`.
std::vector<LossTerm> own_losses(const Game& game, const EmpSettings& settings);

}  // namespace emp
