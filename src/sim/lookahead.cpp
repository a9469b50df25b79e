#include "emp/sim/lookahead.hpp"

#include <algorithm>
#include <cmath>

#include <ATen/TensorOperators.h>
#include <ATen/ops/arange.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/where.h>

namespace emp {
namespace {

/// Searches are made for this many states at once, which bounds their memory.
constexpr int64_t states_a_search = 32;

Tensor play_openings(const Controller& law, const Tensor& openings, const Tensor& ends,
                     const States& at) {
  return at::where((at.times < ends).unsqueeze(1), openings, law.controls(at));
}

}  // namespace

void LookaheadSettings::parameters(const Binder& bind) {
  bind("margin", margin, non_negative);
  bind("always_searches_first", always_searches_first);
  bind("longest_opening", longest_opening, {.lowest = 0, .highest = 1, .excludes_lowest = true});
  bind("durations", durations, {1, 100});
  bind("escapes", escapes, {0, 64});
  bind("tolerance", tolerance, positive);
}

void LookaheadController::Plans::assign(const Tensor& rows, const Plans& plans) {
  openings.index_copy_(0, rows, plans.openings);
  ends.index_copy_(0, rows, plans.ends);
  states.slice(0, -plans.states.size(0)).index_copy_(1, rows, plans.states);
}

LookaheadController::Plans LookaheadController::Plans::select(const Tensor& rows) const {
  return {openings.index_select(0, rows), ends.index_select(0, rows), states.index_select(1, rows)};
}

LookaheadController::LookaheadController(const Game& game, const Controller& law,
                                         const TimeGrid& grid, const LookaheadSettings& settings)
    : game_(game),
      law_(law),
      grid_(grid),
      settings_(settings),
      guesses_(stack_points(game.info().guesses)),
      corners_(stack_points(game.info().controls.centre_and_corners())),
      tolerances_(settings.tolerance *
                  (to_tensor(game.info().domain.upper) - to_tensor(game.info().domain.lower))) {}

Tensor LookaheadController::controls(const States& at) const {
  const int64_t count = at.size();
  if (count == 0 || game_.info().num_constraints() == 0) return law_.controls(at);
  if (!plans_.ends.defined() || plans_.ends.size(0) != count) {
    plans_ = {at.values.new_zeros({count, guesses_.size(1)}), at.values.new_zeros(count),
              at.values.new_full({grid_.periods + 1, count, at.values.size(1)}, NAN)};
  }
  const int node = std::min(grid_.node_at(at.times[0].item<double>()), grid_.periods - 1);
  const Tensor strays = ((at.values - plans_.states[node]).abs() <= tolerances_)
                            .all(1)
                            .logical_not()
                            .nonzero()
                            .flatten();
  if (strays.size(0) > 0)
    plans_.assign(strays, plan(at.values.index_select(0, strays), grid_.from(node)));
  return play_openings(law_, plans_.openings, plans_.ends, at);
}

Totals LookaheadController::predict(Plans& plans, const Tensor& states,
                                    const TimeGrid& rest) const {
  const bool has_openings = (plans.ends > rest.start).any().item<bool>();
  const FeedbackLaw opener(
      [&](const States& at) { return play_openings(law_, plans.openings, plans.ends, at); });
  const Trajectories played =
      simulate(game_, self_play(has_openings ? opener : law_), states, rest);
  plans.states = played.states;
  return totals(game_, played, period_outcomes(game_, played, Derivatives::none));
}

LookaheadController::Plans LookaheadController::plan(const Tensor& states,
                                                     const TimeGrid& rest) const {
  Plans plans{states.new_zeros({states.size(0), guesses_.size(1)}),
              states.new_zeros(states.size(0))};
  const Totals result = predict(plans, states, rest);
  const Tensor is_close = (result.least_gaps.amin(1) < settings_.margin) |
                          (result.worst_constraints.amax(0) > 0) |
                          (settings_.always_searches_first && rest.periods == grid_.periods);
  for (const Tensor& rows : is_close.nonzero().flatten().split(states_a_search)) {
    if (rows.size(0) > 0) plans.assign(rows, search(states.index_select(0, rows), rest));
  }
  return plans;
}

// The game's guesses, and the corners that clear the constraints best when they are simply held.
Tensor LookaheadController::candidate_openings(const Tensor& states, const TimeGrid& rest) const {
  const int64_t count = states.size(0);
  const double duration =
      std::min(settings_.longest_opening * game_.info().horizon, rest.periods * rest.hold.duration);
  const Tensor gaps = least_gaps_when_held(
      game_, {states.new_full(count, rest.start), states}, corners_.expand({count, -1, -1}),
      {duration, 2 * count_pieces(duration, rest.hold.duration)});
  const Tensor best =
      gaps.argsort(/*stable=*/true, 1, /*descending=*/true).slice(1, 0, settings_.escapes);
  return at::cat(
      {guesses_.expand({count, -1, -1}),
       corners_.index_select(0, best.flatten()).view({count, best.size(1), corners_.size(1)})},
      1);
}

LookaheadController::Plans LookaheadController::search(const Tensor& states,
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
                                       rest.hold.duration);
      ends.push_back(rest.start + (periods - 0.5) * rest.hold.duration);
      sources.push_back(static_cast<double>(opening));
    }
  }
  const auto candidates = std::ssize(ends);
  Plans all{openings.index_select(1, to_tensor(sources).to(at::kLong)).flatten(0, 1),
            to_tensor(ends).repeat(count)};
  const Totals result = predict(all, states.repeat_interleave(candidates, 0), rest);

  const Tensor gaps = result.least_gaps.amin(1).nan_to_num(-INFINITY).view({count, candidates});
  const Tensor costs =
      result.costs.sum(0).view({count, candidates}).masked_fill(gaps <= 0, INFINITY);
  const Tensor chosen = at::where((gaps > 0).any(1), costs.argmin(1), gaps.argmax(1));
  return all.select(at::arange(count) * candidates + chosen);
}

}  // namespace emp
