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

/// Labelled points to train on.
struct RolloutRows {
  States at;
  Labels labels;

  /// For the Bellman losses: the point one period later, and what that period adds.
  struct Successors {
    States at;
    PeriodTerms terms;
  };
  std::optional<Successors> next;

  /// `count` rows drawn with replacement, or all of them if `count` is 0.
  RolloutRows sample(int64_t count, const RandomStream& random, const Tensor& step) const;
};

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
