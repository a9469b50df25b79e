#pragma once

/// The value-gradient rollout sampler: play the current controller, then label what it did.

#include "learners/emp/batch_rows.hpp"
#include "learners/emp/self_play.hpp"
#include "learners/sampling.hpp"

namespace emp {

struct Rollouts {
  Trajectories played;
  OutcomeTensors periods;
  Labels labels;
  Tensor deviation_ends;  ///< [N], in seconds. Undefined if no player deviates.

  /// `rows`, which lie on these trajectories, with those from before a deviation's end replaced by
  /// later ones. Only the later ones are labelled with the controller's own play. The rows of the
  /// first `focused_plays` crowd toward their start, by the power `focus`.
  Batch rows_to_fit(const Batch& rows, int64_t focused_plays = 0, double focus = 1) const;
};

/// What each control period adds to the Bellman operator, as [P, K N].
struct PeriodTerms {
  Tensor costs;
  Tensor worst_constraints;
};
PeriodTerms period_terms(const GameInfo& info, const OutcomeTensors& periods,
                         Multiplier multiplier);

/// Labelled points as the `rollout` part of a batch (see `batches.hpp`).
Batch rollout_rows(const States& at, const Labels& labels);

class RolloutSampler {
 public:
  RolloutSampler(std::shared_ptr<const Game> game, const EmpSettings& settings,
                 const TimeGrid& grid, int trajectories, const RandomStream& random,
                 const ScheduleClock& clock);

  /// Plays from fresh starts. In `rollouts.deviating_share` of them one player at first makes less
  /// of an effort than the controller, or none, or the opposite, which leads to states off the
  /// equilibrium.
  ///
  /// `rollouts.hard_share` of the starts lie near those whose plays were furthest from an
  /// equilibrium. They gather where the best side to pass on changes, which is where a smooth
  /// network hesitates and collides. Plays leave that surface at once, so `rollouts.hard_focus`
  /// gives their first nodes more of the rows.
  ///
  /// In a receding game, half of the plays go on from where earlier ones had got to. So the
  /// networks learn, at t = 0, the states that a long play visits.
  ///
  /// `make_rows` turns rollouts into training rows. It is called for parts of them, on several
  /// threads.
  Batch sample(const EmpNetworks& networks,
               const std::function<Batch(const Rollouts&)>& make_rows) const;

  /// The hard and the carried starts, which `sample` changes in place, for a stage's checkpoints.
  NamedTensors memory() const;

 private:
  Tensor draw_starts() const;
  void keep_hardest(const Tensor& starts, const Tensor& decrements) const;
  void carry_on(const Tensor& starts, const Tensor& reached) const;
  Tensor is_near(const Tensor& states) const;
  Rollouts play(const NetworkPlayer& player, const Tensor& starts, const Tensor& deviations) const;

  std::shared_ptr<const Game> game_;
  ControlSettings control_;

  SweepOptions sweep_;
  TimeGrid grid_;
  int trajectories_;
  BoxSampler starts_;
  BoxSampler neighbours_;
  Tensor hard_starts_;
  double hard_focus_;
  Tensor carried_starts_;
  BoxSampler carries_;
  Recentring recentre_;
  double deviating_share_;
  BoxSampler deviations_;
  Tensor far_below_;
  Tensor far_above_;
  Tensor step_;
};

}  // namespace emp
