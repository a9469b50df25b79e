#include "learners/reach/policy.hpp"

#include <ATen/TensorOperators.h>
#include <ATen/ops/stack.h>
#include <ATen/ops/where.h>
#include <fmt/format.h>

#include "emp/core/errors.hpp"

namespace emp {

ReachPolicy::ReachPolicy(std::shared_ptr<const Game> game, const std::map<int, Guard>& guards,
                         ReachSettings settings)
    : game_(std::move(game)), guards_(guards), settings_(std::move(settings)), physics_(*game_) {
  std::vector<const ValueNetwork*> networks(game_->info().players);
  for (const auto& [player, own] : guards_) {
    networks[player] = &own.network();
    for (const int member : own.team())
      model_.teams.at(player).members |= runtime::Team::of(member).members;
  }
  model_.value = weights_.add(networks, game_->info().players);
  model_.assumed_lowest = settings_.assumed.lower;
  model_.assumed_highest = settings_.assumed.upper;
  model_.margin = settings_.margin;
  model_.rate = settings_.rate;
}

runtime::Scratch ReachPolicy::scratch() const {
  return thread_scratch<ReachPolicy>(model_.bytes(physics_.facts));
}

const Guard& ReachPolicy::guard(int player) const {
  if (!guards_.contains(player)) {
    throw InputError(
        fmt::format("this run has no safety value for player {}, counted from 1. See reach.players",
                    player + 1));
  }
  return guards_.at(player);
}

Tensor ReachPolicy::controls(const States& at) const {
  Tensor joint;
  for (const auto& [player, own] : guards_) {
    const Tensor safest = saddle(player).controls(at);
    const Tensor is_own = owned_controls(game_->info(), player).to(safest.device());
    joint = joint.defined() ? at::where(is_own, safest, joint) : safest;
  }
  return joint;
}

Policy::Prediction ReachPolicy::predict(const States& at) const {
  std::vector<Tensor> all(game_->info().players);
  for (int player = 0; Tensor& own : all) {
    own = values(guards_.contains(player) ? player : guards_.begin()->first, at);
    ++player;
  }
  return {.worst_constraint = -at::stack(all)};
}

Tensor ReachPolicy::values(int player, const States& at) const {
  guard(player);
  const Tensor found = empty_as(to_tensor({}, 0), at.size());
  on_plain_rows(*game_, at, {}, [&](const PlainRows& rows) {
    filter_.values(player, rows.count, rows.times, rows.states,
                   found.data_ptr<double>() + rows.first, scratch());
  });
  return found.to(at.values.options());
}

Tensor ReachPolicy::clearances(int player, const Tensor& starts,
                               const ControlPeriod& period) const {
  guard(player);
  const PlainGame physics(*game_, period);
  const runtime::SafetyFilter<PlainGame> filter{physics, model_};
  Tensor found = empty_as(starts, starts.size(0));
  on_plain_rows(*game_, {starts.new_zeros(starts.size(0)), starts}, {}, [&](const PlainRows& rows) {
    filter.clearances(player, rows.count, rows.states, found.data_ptr<double>() + rows.first,
                      scratch());
  });
  return found;
}

FeedbackLaw ReachPolicy::saddle(int player) const {
  guard(player);
  return FeedbackLaw([this, player](const States& at) {
    return on_plain_rows(*game_, at, {}, [&](const PlainRows& rows) {
      filter_.saddle_at(player, *rows.times, rows.count, rows.states, rows.controls, scratch());
    });
  });
}

FeedbackLaw ReachPolicy::filter(const Controller& proposer, int player,
                                const ControlPeriod& period) const {
  guard(player);
  return FeedbackLaw([this, &proposer, player,
                      physics = std::make_shared<PlainGame>(*game_, period)](const States& at) {
    const runtime::SafetyFilter<PlainGame> filter{*physics, model_};
    return for_each_state(*game_, at, proposer.controls(at),
                          [&](int64_t /*row*/, double time, const double* state, double* controls) {
                            filter.apply(player, time, state, controls, scratch());
                          });
  });
}

}  // namespace emp
