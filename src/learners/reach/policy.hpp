#pragma once

#include "emp/sim/simulator.hpp"
#include "learners/plain_networks.hpp"
#include "learners/reach/guard.hpp"
#include "runtime/safety_filter.hpp"
#include "sim/plain_game.hpp"

namespace emp {

/// Learned safety values, in the runtime. A call that names a player throws InputError if that
/// player's value was not learned. The controllers that it returns refer to it.
class ReachPolicy final : public Policy {
 public:
  ReachPolicy(std::shared_ptr<const Game> game, const std::map<int, Guard>& guards,
              ReachSettings settings);

  /// Each player's safest controls. One without a value does its worst to the first that has one.
  Tensor controls(const States& at) const override;
  /// The worst constraint is minus the value.
  Prediction predict(const States& at) const override;

  /// V: [N].
  Tensor values(int player, const States& at) const;
  /// See `SafetyFilter::clearances`. The starts are doubles on the CPU.
  Tensor clearances(int player, const Tensor& starts, const ControlPeriod& period) const;

  /// The safest controls of the player and its allies, and the others' worst. All rows of a call
  /// must share a time.
  FeedbackLaw saddle(int player) const;
  /// `period` is the time for which the filter's controls will be held.
  FeedbackLaw filter(const Controller& proposer, int player, const ControlPeriod& period) const;

  const Guard& guard(int player) const;
  const ReachSettings& settings() const { return settings_; }
  const runtime::ReachModel& model() const { return model_; }
  const PlainNetworks& weights() const { return weights_; }

 private:
  runtime::Scratch scratch() const;

  std::shared_ptr<const Game> game_;
  std::map<int, Guard> guards_;
  ReachSettings settings_;
  PlainGame physics_;
  PlainNetworks weights_;
  runtime::ReachModel model_;
  runtime::SafetyFilter<PlainGame> filter_{physics_, model_};
};

}  // namespace emp
