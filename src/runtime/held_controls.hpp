#pragma once

/// Choices among constant joint controls, for the look-ahead and for the adversary.

#include "runtime/facts.hpp"
#include "runtime/scratch.hpp"

namespace emp::runtime {

/// Rows of joint controls, of which only a team's entries are set. The others are NaN.
struct TeamChoices {
  const Facts& facts;
  Team team;
  double* rows;
  int count = 0;

  double* operator[](int row) const { return rows + row * facts.controls; }

  /// Unless it is there already.
  void add(const double* joint) {
    const auto is_same = [&](const double* row) {
      for (int j = 0; j < facts.controls; ++j) {
        if (team.has(facts.owner(j)) && row[j] != joint[j]) return false;
      }
      return true;
    };
    for (int row = 0; row < count; ++row) {
      if (is_same((*this)[row])) return;
    }
    for (int j = 0; j < facts.controls; ++j)
      (*this)[count][j] = team.has(facts.owner(j)) ? joint[j] : NAN;
    ++count;
  }

  void add_all(Numbers joint) {
    for (int row = 0; row < facts.rows_of(joint); ++row) add(&joint[row * facts.controls]);
  }
};

/// Takes the entries of `choice` that are set.
inline void overlay(const Facts& facts, const double* choice, double* controls) {
  for (int j = 0; j < facts.controls; ++j) {
    if (!std::isnan(choice[j])) controls[j] = choice[j];
  }
}

constexpr int64_t held_gap_bytes(const Facts& facts) {
  return Scratch::bytes_for(facts.controls + facts.players * facts.constraints, 2);
}

/// The least gap of `guarded` if `choice` is held for `span`, and the rest of `controls` too.
template <class Physics>
double gap_when_held(const Physics& physics, double time, const double* state, const double* choice,
                     const double* controls, const ControlPeriod& span, Team guarded,
                     Scratch scratch) {
  const Facts& facts = physics.facts;
  auto* joint = scratch.take<double>(facts.controls);
  auto* gaps = scratch.take<double>(facts.players * facts.constraints);
  std::copy_n(controls, facts.controls, joint);
  overlay(facts, choice, joint);
  physics.run(1, LeastGaps<double>{{{&time}, {state}}, {joint}, span, {gaps, facts.constraints}});
  return facts.least_gap(gaps, guarded);
}

constexpr int64_t adversary_bytes(const Facts& facts) {
  return held_gap_bytes(facts) +
         Scratch::bytes_for(facts.states + 2 * facts.controls + std::ssize(facts.corners), 3);
}

/// Replaces the others' entries of `controls` with the corner of their bounds, or their idle
/// controls, that brings `victims` the least gap if all controls are then held.
template <class Physics>
void play_adversary(const Physics& physics, double time, const double* state, Team victims,
                    Numbers lowest, Numbers highest, double* controls, Scratch scratch) {
  const Facts& facts = physics.facts;
  auto* zeros = scratch.take<double>(facts.states);
  auto* idle = scratch.take<double>(facts.controls);
  std::fill_n(zeros, facts.states, 0.0);
  idle_controls(physics, time, 1, state, zeros, idle);
  TeamChoices choices{
      facts, {~victims.members}, scratch.take<double>(facts.controls + std::ssize(facts.corners))};
  choices.add(idle);
  if (facts.constraints > 0) choices.add_all(facts.corners.subspan(facts.controls));

  const double rest = std::max(facts.time_left(time), facts.period.duration);
  // The gaps are followed between the steps, so these only have to resolve the motion.
  const ControlPeriod span{rest, count_pieces(rest, 8 * facts.period.duration)};
  int worst = 0;
  double least = infinity;
  for (int row = 0; row < choices.count; ++row) {
    for (int j = 0; j < facts.controls; ++j)
      choices[row][j] = std::clamp(choices[row][j], lowest[j], highest[j]);
    const double gap =
        gap_when_held(physics, time, state, choices[row], controls, span, victims, scratch);
    if (gap >= least) continue;
    least = gap;
    worst = row;
  }
  overlay(facts, choices[worst], controls);
}

}  // namespace emp::runtime
