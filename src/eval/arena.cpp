#include "emp/eval/arena.hpp"

#include <cmath>
#include <numbers>

#include <ATen/TensorOperators.h>
#include <ATen/ops/cat.h>

#include "emp/core/progress.hpp"
#include "emp/sim/opponents.hpp"

namespace emp {
namespace {

constexpr int64_t starts_a_part = 512;

/// Kicks [K, N, x] for starts `first` onward. Over `noise_period` they add up to what a disturbance
/// of deviation `noise` in ẋ would do if it were held that long, whatever the control period.
Tensor draw_kicks(const Arena& arena, double noise, const TimeGrid& grid, int64_t first,
                  int64_t count) {
  const int64_t size = int64_t{grid.periods} * arena.game.info().num_states();
  const Box unit = Box::cube(2 * size, 0, 1);
  const auto uniform =
      sample_box(unit, RandomStream(Purpose::noise, arena.seed), count, first).chunk(2, 1);
  const Tensor normal =
      (-2 * (1 - uniform[0]).log()).sqrt() * (2 * std::numbers::pi * uniform[1]).cos();
  return noise * std::sqrt(arena.settings.noise_period * grid.hold.duration) *
         normal.view({count, grid.periods, -1}).transpose(0, 1);
}

Trajectories play_part(const Arena& arena, ControllerKind kind, const Tensor& starts, int64_t first,
                       const Conditions& conditions) {
  const Game& game = arena.game;
  const TimeGrid grid = arena.settings.grid(game.info());
  const int64_t count = starts.size(0);
  const auto controller_of = [&](const Policy& policy) -> std::unique_ptr<Controller> {
    if (kind == ControllerKind::lookahead)
      return std::make_unique<LookaheadController>(game, policy, grid, arena.settings.lookahead);
    return policy.start_plays();
  };
  const auto opponent = [&]() -> std::unique_ptr<Controller> {
    const Tensor& recording = conditions.recording;
    switch (conditions.opponent) {
      case OpponentKind::constant:
        return std::make_unique<FeedbackLaw>(constant_opponent(game));
      case OpponentKind::adversarial:
        return std::make_unique<FeedbackLaw>(adversarial_opponent(game, arena.policy, grid, 1));
      case OpponentKind::replay:
        return std::make_unique<FeedbackLaw>(
            recorded_controls(recording.size(1) == 1 ? recording.expand({-1, count, -1})
                                                     : recording.narrow(1, first, count),
                              grid));
      case OpponentKind::run:
        return controller_of(*conditions.rival);
      case OpponentKind::self:
        break;
    }
    return nullptr;
  }();
  const auto own = controller_of(arena.policy);
  const Tensor kicks =
      conditions.noise > 0 ? draw_kicks(arena, conditions.noise, grid, first, count) : Tensor();
  return simulate(game, {own.get(), opponent ? opponent.get() : own.get()}, starts, grid, kicks);
}

}  // namespace

EvaluationSettings EvaluationSettings::defaults(const Units& units) {
  EvaluationSettings settings;
  settings.control_period *= units.time;
  settings.integration_step *= units.time;
  settings.noise_period *= units.time;
  if (!units.gaps.empty()) settings.lookahead.margin *= std::ranges::min(units.gaps);
  return settings;
}

void EvaluationSettings::parameters(const Binder& bind) {
  bind("controller", controller,
       std::vector<std::string>(controller_names.begin(), controller_names.end()));
  bind("starts", starts, {1, 1e5});
  bind("attempts_per_start", attempts_per_start, {1, 100});
  bind("control_period", control_period, positive);
  bind("integration_step", integration_step, positive);
  bind("ground_truth", ground_truth);
  bind("noise", noise, non_negative);
  bind("noise_period", noise_period, positive);
  bind("certify", certify, {0, 1e6});
  bind("nash_starts", nash_starts, {0, 1e4});
  lookahead.parameters(bind.section("lookahead"));
}

Record Arena::play(ControllerKind kind, const Tensor& starts, const Conditions& conditions,
                   bool keeps_trajectories) const {
  Progress progress(std::string("playing ") + name_of(kind), starts.size(0));
  std::vector<Record> parts;
  for (int64_t first = 0; const Tensor& part : starts.split(starts_a_part)) {
    const Trajectories played = play_part(*this, kind, part, first, conditions);
    parts.push_back({totals(game, played, period_outcomes(game, played, Derivatives::none)),
                     is_outside_domain(game.info(), played.states).sum(0),
                     keeps_trajectories ? played : Trajectories()});
    first += part.size(0);
    progress.advance(part.size(0));
  }

  const auto join = [&](int64_t dim, const auto& field) {
    std::vector<Tensor> tensors;
    tensors.reserve(parts.size());
    for (const Record& part : parts) tensors.push_back(field(part));
    return tensors.front().defined() ? at::cat(tensors, dim) : Tensor();
  };
  return {.totals = {join(1, [](const Record& part) { return part.totals.costs; }),
                     join(1, [](const Record& part) { return part.totals.worst_constraints; }),
                     join(0, [](const Record& part) { return part.totals.least_gaps; })},
          .states_outside = join(0, [](const Record& part) { return part.states_outside; }),
          .played = {settings.grid(game.info()),
                     join(1, [](const Record& part) { return part.played.times; }),
                     join(1, [](const Record& part) { return part.played.states; }),
                     join(1, [](const Record& part) { return part.played.controls; })}};
}

Tensor is_outside_domain(const GameInfo& info, const Tensor& states) {
  const Box domain = info.wrapped_domain();
  return ~((states >= to_tensor(domain.lower)) & (states <= to_tensor(domain.upper))).all(-1);
}

}  // namespace emp
