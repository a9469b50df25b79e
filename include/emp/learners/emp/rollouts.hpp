#pragma once

/// The value-gradient rollout sampler: play the current controller, then label what it did.

#include "emp/learners/emp/networks.hpp"
#include "emp/learners/sampling.hpp"

namespace emp {

struct Rollouts {
  Trajectories played;
  OutcomeTensors periods;
  Labels labels;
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
                 const Clock& clock);

  /// Plays from fresh starts.
  Rollouts play(const EmpNetworks& networks) const;

 private:
  std::shared_ptr<const Game> game_;
  ControlSettings control_;
  SweepOptions sweep_;
  TimeGrid grid_;
  int trajectories_;
  BoxSampler starts_;
  Tensor step_;
};

}  // namespace emp
