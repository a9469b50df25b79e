#include "eval/evaluator.hpp"

#include <cmath>
#include <numbers>

#include <ATen/TensorOperators.h>
#include <ATen/ops/arange.h>
#include <ATen/ops/cat.h>

#include "core/progress.hpp"
#include "learners/reach/policy.hpp"

namespace emp {
namespace {

constexpr int64_t starts_per_part = 512;

/// Kicks [K, N, x] for the starts with those numbers. Over `noise_period` they add up to what a
/// disturbance of deviation `noise` in ẋ would do if it were held that long, whatever the control
/// period.
Tensor draw_kicks(const Evaluator& evaluator, double noise, const TimeGrid& grid,
                  const Tensor& numbers) {
  const GameInfo& info = evaluator.game.info();
  const Box unit = Box::cube(2 * grid.periods * info.num_states(), 0, 1);
  std::vector<Tensor> draws = numbers.unbind();
  for (Tensor& draw : draws)
    draw = sample_box(unit, RandomStream(Purpose::noise, evaluator.seed), 1, draw.item<int64_t>());
  const auto uniform = at::cat(draws).chunk(2, 1);
  const Tensor normal =
      (-2 * (1 - uniform[0]).log()).sqrt() * (2 * std::numbers::pi * uniform[1]).cos();
  normal.view({-1, info.num_states()}).slice(1, info.num_moving_states()).zero_();
  return noise * std::sqrt(evaluator.settings.noise_period * grid.control_period.duration) *
         normal.view({numbers.size(0), grid.periods, -1}).transpose(0, 1);
}

}  // namespace

EvaluationSettings EvaluationSettings::defaults(const Units& units) {
  EvaluationSettings settings;
  settings.control_period *= units.time;
  settings.integration_step = std::min(settings.integration_step * units.time, units.pace / 8);
  settings.noise_period *= units.time;
  if (!units.gaps.empty()) settings.lookahead.margin *= std::ranges::min(units.gaps);
  return settings;
}

void EvaluationSettings::parameters(const Binder& bind) {
  bind("controller", controller, Controllers::names(),
       "The controller whose plays are written out and certified. Both are scored.");
  bind("starts", starts, {1, 1e5}, "The number of starts that are scored.");
  bind("tuning", tuning,
       "Whether those are the tuning starts and not the test starts, as with `--tuning`.");
  bind("attempts_per_start", attempts_per_start, {1, 100},
       "How many starts of the stream may be tried for each one that is scored.");
  bind("control_period", control_period, positive, "The time for which a control is held.");
  bind("integration_step", integration_step, positive,
       "The integration step. It is at most an eighth of the game's pace.");
  bind("ground_truth", ground_truth,
       "Whether the starts are solved. Without that there are no errors and no cost ratio, and no "
       "start is set aside.");
  bind("noise", noise, non_negative, "The deviation of a disturbance in every state's rate.");
  bind("noise_period", noise_period, positive,
       "The time for which one draw of that disturbance acts.");
  bind("certify", certify, {0, 1e6}, "The number of fresh starts that bound the collision rate.");
  bind("significance", significance, {.lowest = 0, .highest = 0.5, .excludes_lowest = true},
       "The chance that this bound is wrong, which is 1 less its confidence.");
  bind("horizons", horizons, {2, 1e4},
       "The number of horizons for which a game with `game.receding` is played.");
  bind("nash_starts", nash_starts, {0, 1e4},
       "The number of starts that best responses are searched from.");
  lookahead.parameters(bind.section("lookahead"));
}

Trajectories Evaluator::play_as(const Controller& own, const ControllerKind& kind,
                                const Tensor& starts, const PlayConditions& conditions,
                                const Tensor& numbers) const {
  const TimeGrid grid = this->grid();
  const auto others = conditions.opponent ? conditions.opponent(*this, kind, numbers) : nullptr;
  return simulate(
      game, others ? seat_among(own, conditions.own_seat, *others) : self_play(own), starts, grid,
      conditions.noise > 0 ? draw_kicks(*this, conditions.noise, grid, numbers) : Tensor());
}

Record Evaluator::play(const ControllerKind& kind, const Tensor& starts,
                       const PlayConditions& conditions, bool keeps_trajectories,
                       const Tensor& numbers) const {
  Progress progress(std::string("playing ") + kind, starts.size(0));
  std::vector<Record> parts;
  for (const Tensor& rows : at::arange(starts.size(0)).split(starts_per_part)) {
    const auto own = Controllers::at(kind).make(*this, policy, conditions.seat());
    std::optional<FeedbackLaw> filtered;
    if (conditions.filter)
      filtered = conditions.filter->filter(*own, conditions.own_seat, grid().control_period);
    const Trajectories played =
        play_as(filtered ? *filtered : *own, kind, starts.index_select(0, rows), conditions,
                numbers.defined() ? numbers.index_select(0, rows) : rows);
    const Tensor seen =
        recedes ? Recentring(game.info(), at::kDouble)(played.states) : played.states;
    parts.push_back({totals(game, played), is_outside_domain(game.info(), seen).sum(0),
                     keeps_trajectories ? played : Trajectories()});
    progress.advance(rows.size(0));
    throw_if_cancelled();
  }
  const auto join = [&](int64_t dim, const auto& field) {
    std::vector<Tensor> tensors;
    tensors.reserve(parts.size());
    for (const Record& part : parts) tensors.push_back(field(part));
    return tensors.front().defined() ? at::cat(tensors, dim) : Tensor();
  };
  return {.totals = {join(1, [](const Record& part) { return part.totals.costs; }),
                     join(1, [](const Record& part) { return part.totals.penalties; }),
                     join(1, [](const Record& part) { return part.totals.worst_constraints; }),
                     join(1, [](const Record& part) { return part.totals.least_gaps; })},
          .states_outside = join(0, [](const Record& part) { return part.states_outside; }),
          .played = {grid(), join(1, [](const Record& part) { return part.played.times; }),
                     join(1, [](const Record& part) { return part.played.states; }),
                     join(1, [](const Record& part) { return part.played.controls; })}};
}

Tensor is_outside_domain(const GameInfo& info, const Tensor& states) {
  const Box domain = info.wrapped_domain();
  return ~((states >= to_tensor(domain.lower)) & (states <= to_tensor(domain.upper))).all(-1);
}

}  // namespace emp
