#include "learners/emp/rollouts.hpp"

#include <utility>

#include <ATen/TensorOperators.h>
#include <ATen/ops/arange.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/where.h>

#include "learners/emp/batch_kernels.hpp"

namespace emp {
namespace {

/// On the CPU a thread plays this many from start to end. It is fixed, so that the order of the
/// rows does not depend on the thread count.
constexpr int64_t trajectories_per_part = 16;

/// A deviation ends within the first of this many parts of the horizon.
constexpr int deviation_parts = 3;

/// Each good row's own index, and for the others those of the good rows in turn, if there are any.
Tensor stand_ins(const Tensor& is_good) {
  const Tensor own = at::arange(is_good.size(0), is_good.options().dtype(at::kLong));
  const Tensor count = is_good.sum();
  const Tensor good_first = at::where(is_good, own, own + own.size(0)).argsort();
  return at::where(is_good | count.eq(0), own,
                   good_first.index_select(0, own.remainder(count.clamp_min(1))));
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
  if (labels.control_effects.defined()) rows.add("rollout.control_effects", labels.control_effects);
  return rows;
}

Batch Rollouts::rows_to_fit(const Batch& rows, int64_t focused_plays, double focus) const {
  if (!deviation_ends.defined() && focused_plays <= 0) return rows;
  const Tensor& times = rows["rollout.time"];
  const Tensor indices = times.new_empty(times.size(0), at::kLong);
  run(launch_on(times, times.size(0)),
      RowsToFit{.plays = played.size(),
                .nodes = times.size(0) / played.size(),
                .times = rows_of<const float>(times),
                .deviation_ends = rows_of<const float>(deviation_ends),
                .focused_plays = focused_plays,
                .focus = static_cast<float>(focus),
                .indices = indices.data_ptr<int64_t>()});
  return take_rows(rows, indices);
}

RolloutSampler::RolloutSampler(std::shared_ptr<const Game> game, const EmpSettings& settings,
                               const TimeGrid& grid, int trajectories, const RandomStream& random,
                               const ScheduleClock& clock)
    : game_(std::move(game)),
      control_(settings.control),
      sweep_(settings.sweep(game_->info(), clock.window().options())),
      grid_(grid),
      trajectories_(trajectories),
      starts_(game_->info().starts, random, clock.window().options()),
      neighbours_(game_->info().starts, random.fork(1), clock.window().options()),
      hard_starts_(neighbours_.draw(
          sweep_.newton ? static_cast<int64_t>(settings.rollouts.hard_share * trajectories) : 0,
          clock.step().new_zeros(1))),
      hard_focus_(settings.rollouts.hard_focus),
      carried_starts_(neighbours_.draw(game_->info().is_receding() ? trajectories / 2 : 0,
                                       clock.step().new_ones(1))),
      carries_({{0}, {1}}, random.fork(2), clock.window().options()),
      recentre_(game_->info(), clock.window().options()),
      deviating_share_(settings.rollouts.deviating_share),
      deviations_({{0, 0, 0, -1}, {1, 1, game_->info().horizon / deviation_parts, 1}},
                  random.fork(0), clock.window().options()),
      step_(clock.step()) {
  sweep_.penalty_share = clock.penalty_share();
  const Box domain = game_->info().wrapped_domain();
  const Tensor reach = (to_tensor(domain.upper) - to_tensor(domain.lower)) / 2;
  far_below_ = (to_tensor(domain.lower) - reach).to(clock.window().options());
  far_above_ = (to_tensor(domain.upper) + reach).to(clock.window().options());
}

Batch RolloutSampler::sample(const EmpNetworks& networks,
                             const std::function<Batch(const Rollouts&)>& make_rows) const {
  const NetworkPlayer player(*game_, networks, control_);
  const int64_t size = step_.is_cpu() ? trajectories_per_part : trajectories_;
  const Tensor all_starts = draw_starts();
  const std::vector<Tensor> starts = all_starts.split(size);
  std::vector<Tensor> decrements(starts.size());
  std::vector<Tensor> reached(starts.size());
  const std::vector<Tensor> deviations = deviating_share_ > 0
                                             ? deviations_.draw(trajectories_, step_).split(size)
                                             : std::vector<Tensor>(starts.size());
  std::vector<Batch> parts(starts.size());
  const int64_t focused = hard_focus_ > 1 ? hard_starts_.size(0) : 0;
  for_each_part(step_, std::ssize(parts), [&](int64_t i) {
    const Rollouts rollouts = play(player, starts[i], deviations[i]);
    parts[i] = rollouts.rows_to_fit(make_rows(rollouts), focused - i * size, hard_focus_);
    decrements[i] = rollouts.labels.decrements;
    if (carried_starts_.size(0) > 0) reached[i] = rollouts.played.states;
    // A play with a deviation is off the equilibrium on purpose.
    if (hard_starts_.size(0) > 0 && rollouts.deviation_ends.defined())
      decrements[i].masked_fill_(rollouts.deviation_ends > 0, 0);
  });
  if (hard_starts_.size(0) > 0) keep_hardest(all_starts, at::cat(decrements));
  if (carried_starts_.size(0) > 0) carry_on(all_starts, at::cat(reached, 1));
  return join_rows(parts);
}

NamedTensors RolloutSampler::memory() const {
  NamedTensors kept{{"hard_starts", hard_starts_}, {"carried_starts", carried_starts_}};
  std::erase_if(kept, [](const auto& starts) { return starts.second.size(0) == 0; });
  return kept;
}

Tensor RolloutSampler::is_near(const Tensor& states) const {
  return ((states >= far_below_) & (states <= far_above_)).all(-1);
}

// A quarter go on from fresh starts each time, so that a chain of plays lasts a few horizons.
void RolloutSampler::carry_on(const Tensor& starts, const Tensor& reached) const {
  const int64_t count = carried_starts_.size(0);
  const Tensor draws = carries_.draw(2 * count, step_).view({2, count, 1});
  const Tensor nodes = (draws[0] * (grid_.periods + 1)).to(at::kLong).clamp_max(grid_.periods);
  const Tensor is_new = draws[1] < 0.25;
  const Tensor plays = at::where(is_new, reached.slice(1, 0, count), reached.slice(1, -count));
  const Tensor next =
      recentre_(plays.gather(0, nodes.unsqueeze(0).expand({1, -1, plays.size(2)}))[0]);
  const Tensor is_sound =
      is_near(next) & constraints(*game_, {next.new_zeros(count), next}).amax(0).lt(0);
  carried_starts_.copy_(
      at::where(is_sound.unsqueeze(1), next, recentre_(starts.slice(0, 0, count))));
}

Tensor RolloutSampler::draw_starts() const {
  constexpr double drift = 0.05;  // Toward a random start, which keeps it within the box.
  Tensor starts = starts_.draw(trajectories_, step_);
  if (const int64_t hard = hard_starts_.size(0); hard > 0)
    starts.slice(0, 0, hard).copy_(hard_starts_.lerp(neighbours_.draw(hard, step_), drift));
  if (const int64_t carried = carried_starts_.size(0); carried > 0)
    starts.slice(0, -carried).copy_(carried_starts_);
  return starts;
}

// Each hard start competes only with fresh ones of its own, or all would gather in one place.
void RolloutSampler::keep_hardest(const Tensor& starts, const Tensor& decrements) const {
  const int64_t hard = hard_starts_.size(0);
  const int64_t rivals = trajectories_ / hard;
  const Tensor winners = decrements.slice(0, 0, rivals * hard).view({rivals, hard}).argmax(0);
  hard_starts_.copy_(starts.index_select(0, winners * hard + at::arange(hard, winners.options())));
}

Rollouts RolloutSampler::play(const NetworkPlayer& player, const Tensor& starts,
                              const Tensor& deviations) const {
  auto [played, ends] = player(starts, grid_, {deviations, deviating_share_});
  if (sweep_.newton) {
    // An unstable game runs off under a poor controller, to where its numbers overflow or mean
    // nothing. The sweep would carry those back over the whole play.
    const Tensor kept = stand_ins(is_near(played.states).all(0));
    played = played.select(kept);
    if (ends.defined()) ends = ends.index_select(0, kept);
  }
  OutcomeTensors periods = period_outcomes(*game_, played, sweep_.derivatives(),
                                           /*penalty_rises_inside=*/sweep_.newton.has_value());
  Labels labels = sweep_backward(*game_, played, periods, sweep_);
  if (sweep_.newton) {
    // For when every play has run off.
    labels.control_effects.masked_fill_(~is_near(played.nodes().values).view({-1, 1, 1}), 0);
    for (const Tensor& label : {labels.cost_to_go, labels.worst_constraint, labels.decrements})
      label.nan_to_num_(0, 0, 0).clamp_(-1e25, 1e25);
  }
  return {std::move(played), std::move(periods), std::move(labels), ends};
}

}  // namespace emp
