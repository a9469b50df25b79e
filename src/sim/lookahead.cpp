#include "emp/sim/lookahead.hpp"

#include <algorithm>
#include <cmath>

#include <ATen/TensorOperators.h>
#include <ATen/ops/arange.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/unique_dim.h>
#include <ATen/ops/where.h>

namespace emp {
namespace {

/// Searches are made for this many states at once, which bounds their memory.
constexpr int64_t states_per_search = 32;

/// The distinct rows of `controls` [C, u], with all but the player's own left to the law.
Tensor only_of(const GameInfo& info, std::optional<int> player, const Tensor& controls) {
  if (!player) return controls;
  const Tensor is_others = ~owned_controls(info, *player);
  return std::get<0>(at::unique_dim(controls.masked_fill(is_others, 0), 0))
      .masked_fill(is_others, NAN);
}

}  // namespace

void LookaheadSettings::parameters(const Binder& bind) {
  bind("margin", margin, non_negative, "The gap that a plan keeps, if any plan can.");

  bind("longest_opening", longest_opening, {.lowest = 0, .highest = 1, .excludes_lowest = true},
       "The longest opening, as a share of the horizon.");
  bind("durations", durations, {1, 100},
       "The number of durations of each opening, from a sixteenth of the longest upward.");
  bind("escapes", escapes, {0, 64},
       "The number of corners of the control bounds that join the game's guesses as openings.");
  bind("tolerance", tolerance, positive,
       "How far a state may leave the plan before it plans again, as a share of the domain.");
}

void LookaheadController::Plans::assign(const Tensor& rows, const Plans& plans) {
  openings.index_copy_(0, rows, plans.openings);
  ends.index_copy_(0, rows, plans.ends);
  are_others_idle.index_copy_(0, rows, plans.are_others_idle);
  states.slice(0, -plans.states.size(0)).index_copy_(1, rows, plans.states);
}

LookaheadController::Plans LookaheadController::Plans::select(const Tensor& rows) const {
  return {openings.index_select(0, rows), ends.index_select(0, rows),
          are_others_idle.index_select(0, rows), states.index_select(1, rows)};
}

LookaheadController::LookaheadController(const Game& game, const Controller& law,
                                         const TimeGrid& grid, const LookaheadSettings& settings,
                                         std::optional<int> seat)
    : game_(game),
      law_(law),
      grid_(grid),
      settings_(settings),
      seat_(seat),
      guesses_(stack_points(game.info().guesses)),
      corners_(stack_points(game.info().controls.centre_and_corners())),
      tolerances_(settings.tolerance *
                  (to_tensor(game.info().domain.upper) - to_tensor(game.info().domain.lower))) {}

Tensor LookaheadController::controls(const States& at, Memory& memory) const {
  const int64_t count = at.size();
  if (count == 0 || game_.info().num_constraints() == 0) return law_.controls(at);
  const States now = at.to(tolerances_.options());
  const int node = std::min(grid_.node_at(now.times[0].item<double>()), grid_.periods - 1);
  if (node == 0 || !memory.plans.ends.defined() || memory.plans.ends.size(0) != count) {
    memory.plans = {now.values.new_zeros({count, guesses_.size(1)}), now.values.new_zeros(count),
                    now.values.new_zeros(count, at::kBool),
                    now.values.new_full({grid_.periods + 1, count, now.values.size(1)}, NAN)};
    memory.last_controls = Tensor();
  }
  const Tensor is_on_plan = ((now.values - memory.plans.states[node]).abs() <= tolerances_).all(1);
  if (const Tensor strays = (~is_on_plan).nonzero().flatten(); strays.size(0) > 0) {
    memory.plans.assign(
        strays, plan(now.values.index_select(0, strays),
                     were_others_idle(memory, now).index_select(0, strays), grid_.from(node)));
  }
  memory.last_states = {now.times.clone(), now.values.clone()};
  memory.last_controls = play(memory.plans, now);
  return memory.last_controls.to(at.values.options(), /*non_blocking=*/false, /*copy=*/true);
}

Tensor LookaheadController::were_others_idle(const Memory& memory, const States& now) const {
  if (!seat_ || !memory.last_controls.defined()) return now.values.new_zeros(now.size(), at::kBool);
  const auto miss = [&](const Tensor& others) {
    const Tensor next = empty_as(now.values, now.values.sizes());
    advance(game_, memory.last_states,
            at::where(owned_controls(game_.info(), *seat_), memory.last_controls, others),
            grid_.control_period, next);
    return ((next - now.values) / tolerances_).square().sum(1);
  };
  return miss(idle_controls(game_, memory.last_states)) < miss(law_.controls(memory.last_states));
}

std::optional<int> LookaheadController::on_its_own(const TimeGrid& rest) const {
  return rest.periods < grid_.periods ? seat_ : std::nullopt;
}

Tensor LookaheadController::play(const Plans& plans, const States& at) const {
  const Tensor is_opening = (at.times < plans.ends).unsqueeze(1);
  Tensor controls = law_.controls(at);
  if (seat_ && plans.are_others_idle.any().item<bool>()) {
    const Tensor is_idle =
        plans.are_others_idle.unsqueeze(1) & ~owned_controls(game_.info(), *seat_);
    controls = at::where(is_idle, idle_controls(game_, at), controls);
  }
  if (!is_opening.any().item<bool>()) return controls;
  return at::where(is_opening & ~plans.openings.isnan(), plans.openings, controls);
}

Totals LookaheadController::predict(Plans& plans, const Tensor& states,
                                    const TimeGrid& rest) const {
  const FeedbackLaw planned([&](const States& at) { return play(plans, at); });
  const Trajectories played = simulate(game_, self_play(planned), states, rest);
  plans.states = played.states;
  return totals(game_, played).guarding(on_its_own(rest));
}

LookaheadController::Plans LookaheadController::plan(const Tensor& states,
                                                     const Tensor& are_others_idle,
                                                     const TimeGrid& rest) const {
  Plans plans{states.new_zeros({states.size(0), guesses_.size(1)}),
              states.new_zeros(states.size(0)), are_others_idle};
  const Totals result = predict(plans, states, rest);
  const Tensor is_close =
      (result.least_gap() < settings_.margin) | (result.worst_constraints.amax(0) > 0);
  for (const Tensor& rows : is_close.nonzero().flatten().split(states_per_search)) {
    if (rows.size(0) > 0)
      plans.assign(
          rows, search(states.index_select(0, rows), are_others_idle.index_select(0, rows), rest));
  }
  return plans;
}

// The game's guesses, and the corners that clear the constraints best when they are simply held.
Tensor LookaheadController::candidate_openings(const Tensor& states, const TimeGrid& rest) const {
  const int64_t count = states.size(0);
  const std::optional<int> player = on_its_own(rest);
  const Tensor corners = only_of(game_.info(), player, corners_);
  const States at{states.new_full(count, rest.start), states};
  const double duration = std::min(settings_.longest_opening * game_.info().horizon,
                                   rest.periods * rest.control_period.duration);
  const Tensor gaps = least_gaps_when_held(
      game_, at, at::where(corners.isnan(), law_.controls(at).unsqueeze(1), corners),
      {duration, count_pieces(duration, rest.control_period.duration)});
  const Tensor best = (player ? gaps[*player] : gaps.amin(0))
                          .argsort(/*stable=*/true, 1, /*descending=*/true)
                          .slice(1, 0, settings_.escapes);
  return at::cat(
      {only_of(game_.info(), player, guesses_).expand({count, -1, -1}),
       corners.index_select(0, best.flatten()).view({count, best.size(1), corners.size(1)})},
      1);
}

LookaheadController::Plans LookaheadController::search(const Tensor& states,
                                                       const Tensor& are_others_idle,
                                                       const TimeGrid& rest) const {
  const int64_t count = states.size(0);
  const Tensor openings = candidate_openings(states, rest);

  // Candidate 0 has no opening. The others end between two nodes, clear of rounding.
  std::vector<double> ends{0};
  std::vector<double> sources{0};
  for (int64_t opening = 0; opening < openings.size(1); ++opening) {
    for (int i = 0; i < settings_.durations; ++i) {
      const double share =
          std::pow(16, -static_cast<double>(i) / std::max(settings_.durations - 1, 1));
      const int periods = count_pieces(share * settings_.longest_opening * game_.info().horizon,
                                       rest.control_period.duration);
      ends.push_back(rest.start + (periods - 0.5) * rest.control_period.duration);
      sources.push_back(static_cast<double>(opening));
    }
  }
  const auto candidates = std::ssize(ends);
  Plans all{openings.index_select(1, to_tensor(sources).to(at::kLong)).flatten(0, 1),
            to_tensor(ends).repeat(count), are_others_idle.repeat_interleave(candidates)};
  const Totals result = predict(all, states.repeat_interleave(candidates, 0), rest);

  const Tensor gaps = result.least_gap().nan_to_num(-INFINITY).view({count, candidates});
  const Tensor is_clear = gaps >= gaps.amax(1, true).clamp_max(settings_.margin);
  const std::optional<int> player = on_its_own(rest);
  // The least summed cost would let rivals agree to go easy, which each would then betray. So a
  // plan is weighed by how far it moves each player's cost from the law's own, were that safe.
  const Tensor by_plan = result.costs.unflatten(1, {count, candidates});
  const Tensor unhindered =
      (result.costs - result.penalties).unflatten(1, {count, candidates}).slice(2, 0, 1);
  const Tensor costs = player ? by_plan[*player] : (by_plan - unhindered).abs().sum(0);
  const Tensor chosen = costs.masked_fill(~is_clear, INFINITY).argmin(1);
  return all.select(at::arange(count) * candidates + chosen);
}

}  // namespace emp
