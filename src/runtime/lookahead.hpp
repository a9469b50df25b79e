#pragma once

/// A feedback law with a look-ahead. `docs/controllers.md` gives the rules.

#include "runtime/observed_controls.hpp"
#include "runtime/plan_search.hpp"

namespace emp::runtime {

inline constexpr int every_seat = -1;

/// A view of all that one play leaves behind.
struct PlayMemory {
  PlayMemory(const Facts& facts, PlayProgress& so_far, double* numbers)
      : progress(so_far),
        states(numbers),
        controls(states + 2 * facts.states),
        opening(controls + 2 * facts.controls),
        deviations(opening + facts.controls) {}

  static constexpr int size(const Facts& facts) { return 2 * facts.states + 4 * facts.controls; }

  PlayProgress& progress;
  double* states;    ///< At the last call: the real one, and then the one that the plan foresaw.
  double* controls;  ///< The plan's, at each of those.
  double* opening;
  double* deviations;  ///< Of the others' controls from their idle ones.
};

template <class Physics>
struct Lookahead {
  const Physics& physics;
  const Law& law;
  LookaheadSettings settings;
  int seat = every_seat;  ///< The player whose controls are used, if not all are.

  /// Without the law's.
  static constexpr int64_t bytes(const Facts& facts, const LookaheadSettings& settings) {
    return PlanSearch<Physics>::bytes(facts, settings) + observation_bytes(facts) +
           Scratch::bytes_for(facts.states + 2 * facts.controls, 3);
  }

  /// Writes all players' controls. A call at time 0, or before the last one, begins a new play.
  QueryStatus act(double time, const double* state, const PlayMemory& memory, double* controls,
                  Scratch scratch) const {
    const Facts& facts = physics.facts;
    const QueryStatus status = facts.status(time, state, facts.is_receding());
    if (status == QueryStatus::invalid) {
      std::fill_n(controls, facts.controls, NAN);
      return status;
    }
    PlayProgress& progress = memory.progress;
    if (time == 0 || time < progress.time) progress = {};
    if (facts.constraints == 0 || facts.time_left(time) <= 0) {
      progress = {.planned_gap = facts.constraints == 0 ? infinity : std::nan("")};
      law.play(time, 1, state, facts.is_receding(), controls, scratch);
      return status;
    }
    const bool is_on_plan = progress.has_begun && follow(time, state, memory, scratch);
    std::copy_n(state, facts.states, memory.states);
    if (!is_on_plan) progress.searches = 0;
    if (!is_on_plan || is_plan_spent(time, progress)) plan(time, memory, scratch);

    const Plan plans[]{{memory.opening, progress.opening_ends},
                       {memory.opening, progress.opening_ends}};
    const bool is_as_foreseen =
        std::equal(state, state + facts.states, memory.states + facts.states);
    forecaster(memory).play(time, is_as_foreseen ? 1 : 2, plans, memory.states, memory.controls,
                            scratch);
    if (is_as_foreseen)
      std::copy_n(memory.controls, facts.controls, memory.controls + facts.controls);
    std::copy_n(memory.controls, facts.controls, controls);
    progress.has_begun = true;
    progress.time = time;
    return status;
  }

  /// Until a play strays, every player is taken to run this look-ahead, and plans are joint.
  Forecaster<Physics> forecaster(const PlayMemory& memory) const {
    const PlayProgress& progress = memory.progress;
    return {physics, law, seat != every_seat && progress.has_strayed ? Team::of(seat) : Team::all(),
            progress.others_deviate ? memory.deviations : nullptr};
  }

  bool is_plan_spent(double time, const PlayProgress& progress) const {
    constexpr int most_searches = 4;
    const Facts& facts = physics.facts;
    if (progress.searches > 0 && progress.searches < most_searches) return time > progress.time;
    const double age = (time - progress.planned_at) / facts.horizon;
    return facts.is_receding() && age > (time < progress.opening_ends ? 0.5001 : 0.2501);
  }

  void plan(double time, const PlayMemory& memory, Scratch scratch) const {
    PlayProgress& progress = memory.progress;
    const Forecaster<Physics> plays = forecaster(memory);
    std::copy_n(memory.states, physics.facts.states, memory.states + physics.facts.states);
    const bool is_retry =
        progress.searches > 0 && time - progress.planned_at < physics.facts.horizon / 4;
    if (!is_retry) progress.searches = 0;
    auto* opening = scratch.take<double>(physics.facts.controls);
    const Prospect found = PlanSearch<Physics>(plays, settings, time, memory.states)
                               .find(progress.searches, opening, scratch);
    if (!is_retry || found.gap > progress.planned_gap) {
      if (found.plan.opening != nullptr)
        std::copy_n(opening, physics.facts.controls, memory.opening);
      progress.planned_at = time;
      progress.opening_ends = found.plan.ends;
      progress.planned_gap = found.gap;
    }
    progress.searches = progress.planned_gap > 0 ? 0 : progress.searches + 1;
  }

  /// Moves the foreseen state on to `time`. Returns whether the play keeps to the plan.
  bool follow(double time, const double* state, const PlayMemory& memory, Scratch scratch) const {
    constexpr int most_periods = 16;
    const Facts& facts = physics.facts;
    PlayProgress& progress = memory.progress;
    const double periods = (time - progress.time) / facts.period.duration;
    if (periods > most_periods) return false;
    const ControlPeriod span =
        std::abs(periods - 1) < 1e-9
            ? facts.period
            : ControlPeriod{time - progress.time, count_pieces(periods * facts.period.substeps, 1)};
    double* foreseen = memory.states + facts.states;
    physics.run(
        1,
        Advance<double>{
            {{&progress.time}, {foreseen}}, {memory.controls + facts.controls}, span, {foreseen}});
    bool is_on_plan = true;
    for (int i = 0; i < facts.states; ++i) {
      is_on_plan = is_on_plan && std::abs(facts.difference(state[i], foreseen[i], i)) <=
                                     settings.tolerance * facts.width(i);
    }
    if (seat != every_seat && periods > 0 && !std::equal(state, state + facts.states, foreseen)) {
      const bool deviated = progress.others_deviate;
      watch_others(span, state, is_on_plan, memory, scratch);
      is_on_plan = is_on_plan && deviated == progress.others_deviate;
    }
    progress.has_strayed = progress.has_strayed || !is_on_plan;
    return is_on_plan;
  }

  /// The others deviate if other controls of theirs explain a surprise, or if those are far from
  /// the plan's once the play has left it. A disturbance in all states does neither.
  void watch_others(const ControlPeriod& span, const double* state, bool is_on_plan,
                    const PlayMemory& memory, Scratch scratch) const {
    const Facts& facts = physics.facts;
    PlayProgress& progress = memory.progress;
    auto* seen = scratch.take<double>(facts.controls);
    auto* idle = scratch.take<double>(facts.controls);
    auto* zeros = scratch.take<double>(facts.states);
    std::copy_n(memory.controls, facts.controls, seen);
    std::fill_n(zeros, facts.states, 0.0);
    const bool is_explained = observe_controls(physics, progress.time, span, memory.states, state,
                                               Team::of(seat), seen, scratch) < 1e-3;
    idle_controls(physics, progress.time, 1, memory.states, zeros, idle);
    const double trust = is_explained || !progress.others_deviate ? 1 : 0.25;
    double largest = 0;
    for (int j = 0; j < facts.controls; ++j) {
      const double earlier = trust < 1 ? memory.deviations[j] : 0;
      memory.deviations[j] = earlier + trust * (seen[j] - idle[j] - earlier);
      if (facts.owner(j) != seat)
        largest = std::max(largest, std::abs(seen[j] - memory.controls[j]) / facts.range(j));
    }
    if ((is_explained && largest > 1e-3) || (!is_on_plan && largest > 0.1))
      progress.others_deviate = true;
  }
};

}  // namespace emp::runtime
