#include "emp/learners/emp/rollouts.hpp"

#include <utility>

#include <ATen/TensorOperators.h>
#include <ATen/ops/arange.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/where.h>

#include "emp/sim/opponents.hpp"

namespace emp {
namespace {

/// On the CPU a thread plays this many from start to end. It is fixed, so that the order of the
/// rows does not depend on the thread count.
constexpr int64_t trajectories_per_part = 32;

/// A deviation ends within the first of this many parts of the horizon.
constexpr int deviation_parts = 3;

int64_t row_dimension(std::string_view name) {
  return name.ends_with(".time") || name.ends_with(".state") ? 0 : 1;
}

Batch join_rows(const std::vector<Batch>& parts) {
  if (parts.size() == 1) return parts.front();
  Batch joined;
  for (const auto& [name, first] : parts.front()) {
    std::vector<Tensor> tensors;
    tensors.reserve(parts.size());
    for (const Batch& part : parts) tensors.push_back(part[name]);
    joined.add(name, at::cat(tensors, row_dimension(name)));
  }
  return joined;
}

}  // namespace

PeriodTerms period_terms(const GameInfo& info, const OutcomeTensors& periods,
                         Multiplier multiplier) {
  const OutcomeLayout layout = info.outcome_layout();
  const auto by_player = [&](int first) {
    return periods.values.narrow(1, first, info.players).t();
  };
  const double penalty_share = multiplier == Multiplier::smooth ? 1 : 0;
  return {.costs = by_player(layout.running_cost(0))
                       .add(by_player(layout.penalty(0)), penalty_share)
                       .contiguous(),
          .worst_constraints = by_player(layout.worst_constraint(0)).contiguous()};
}

Batch rollout_rows(const States& at, const Labels& labels) {
  Batch rows;
  rows.add("rollout.time", at.times);
  rows.add("rollout.state", at.values);
  rows.add("rollout.cost_label", labels.cost_to_go);
  rows.add("rollout.safety_label", labels.worst_constraint);
  return rows;
}

Batch take_rows(const Batch& rows, const Tensor& indices) {
  Batch taken;
  for (const auto& [name, tensor] : rows)
    taken.add(name, tensor.index_select(row_dimension(name), indices));
  return taken;
}

Batch minibatch_of(const Batch& rows, int64_t index, int64_t count) {
  Batch share;
  for (const auto& [name, tensor] : rows) {
    const int64_t size = tensor.size(row_dimension(name));
    share.add(name,
              tensor.slice(row_dimension(name), size * index / count, size * (index + 1) / count));
  }
  return share;
}

Batch Rollouts::on_policy(const Batch& rows) const {
  if (!deviation_ends.defined()) return rows;
  const Tensor skipped = (rows["rollout.time"].view({-1, played.size()}) < deviation_ends).sum(0);
  const int64_t nodes = rows["rollout.time"].size(0) / played.size();
  const Tensor spread =
      (at::arange(nodes, skipped.options()).unsqueeze(1) * (nodes - skipped)).floor_divide(nodes);
  const Tensor node = (skipped + spread).clamp_max(nodes - 1);
  return take_rows(rows,
                   (node * played.size() + at::arange(played.size(), skipped.options())).flatten());
}

RolloutSampler::RolloutSampler(std::shared_ptr<const Game> game, const EmpSettings& settings,
                               const TimeGrid& grid, int trajectories, const RandomStream& random,
                               const ScheduleClock& clock)
    : game_(std::move(game)),
      control_(settings.control),

      sweep_{settings.rollouts.multiplier, settings.rollouts.jump, clock.penalty_share()},
      grid_(grid),
      trajectories_(trajectories),
      starts_(game_->info().starts, random, sweep_.penalty_share.options()),
      deviating_share_(settings.rollouts.deviating_share),
      // Whether a player deviates, which one, until when, and its effort as a share of the
      // controller's.
      deviations_({{0, 0, 0, -1}, {1, 1, game_->info().horizon / deviation_parts, 1}},
                  random.fork(0), sweep_.penalty_share.options()),
      control_owners_(control_owners(game_->info()).to(sweep_.penalty_share.options())),
      lowest_controls_(to_tensor(game_->info().controls.lower).to(sweep_.penalty_share.options())),
      highest_controls_(to_tensor(game_->info().controls.upper).to(sweep_.penalty_share.options())),
      step_(clock.step()) {}

Batch RolloutSampler::sample(const EmpNetworks& networks,
                             const std::function<Batch(const Rollouts&)>& make_rows) const {
  const EmpPolicy policy(game_, networks, control_);
  const int64_t size = step_.is_cpu() ? trajectories_per_part : trajectories_;
  const std::vector<Tensor> starts = starts_.draw(trajectories_, step_).split(size);
  const std::vector<Tensor> deviations = deviations_.draw(trajectories_, step_).split(size);
  std::vector<Batch> parts(starts.size());
  for_each_part(step_, std::ssize(parts), [&](int64_t i) {
    const Rollouts rollouts = play(policy, starts[i], deviations[i]);
    parts[i] = rollouts.on_policy(make_rows(rollouts));
  });
  return join_rows(parts);
}

Rollouts RolloutSampler::play(const Controller& policy, const Tensor& starts,
                              const Tensor& deviations) const {
  Tensor ends;
  Tensor efforts;
  if (deviating_share_ > 0) {
    const std::vector<Tensor> draws = deviations.split(1, 1);
    ends = (draws[2] * (draws[0] < deviating_share_)).flatten();
    const int players = game_->info().players;
    efforts = at::where(players - 1 - (draws[1] * players).floor() == control_owners_, draws[3], 1);
  }
  int period = 0;
  const FeedbackLaw law([&](const States& at) {
    Tensor controls = policy.controls(at);
    if (!ends.defined() || deviation_parts * period++ > grid_.periods) return controls;
    const Tensor deviant = constant_opponent(*game_)
                               .controls(at)
                               .lerp(controls, efforts)
                               .clamp(lowest_controls_, highest_controls_);
    return at::where((at.times < ends).unsqueeze(1), deviant, controls);
  });
  Trajectories played = simulate(*game_, self_play(law), starts, grid_);
  OutcomeTensors periods = period_outcomes(*game_, played, Derivatives::by_states);
  Labels labels = sweep_backward(*game_, played, periods, sweep_);
  return {std::move(played), std::move(periods), std::move(labels), ends};
}

}  // namespace emp
