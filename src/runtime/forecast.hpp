#pragma once

/// Plays of the look-ahead's plans.

#include <array>

#include "runtime/held_controls.hpp"
#include "runtime/law.hpp"

namespace emp::runtime {

/// An opening, which is held until `ends`. The law plays its NaN entries, and all that follows.
struct Plan {
  const double* opening;
  double ends;
};

/// A plan, and what comes of it for the players who are guarded.
struct Prospect {
  Plan plan;
  double gap;
  bool breaks_constraint;                 ///< The game's own c may be stricter than its gaps.
  std::array<double, max_players> costs;  ///< Without the penalty.
  std::array<double, max_players> penalties;
};

template <class Physics>
struct Forecaster {
  const Physics& physics;
  const Law& law;
  Team guarded;
  /// If not null, the others keep this far from their idle controls, and do not follow the law.
  const double* deviations = nullptr;

  /// Without the law's.
  static constexpr int64_t bytes(const Facts& facts, int64_t rows) {
    const int64_t per_row = 4 * facts.states + 3 * facts.controls + 4 +
                            facts.players * (facts.constraints + 5 + facts.states);
    return Scratch::bytes_for((rows + 1) * per_row, 12);
  }

  /// The controls of each row's plan.
  void play(double time, int rows, const Plan* plans, const double* states, double* controls,
            Scratch scratch) const {
    const Facts& facts = physics.facts;
    const int n = facts.states;
    const int m = facts.controls;
    auto* asked = scratch.take<double>(rows * n);
    auto* answers = scratch.take<double>(rows * m);
    if (deviations != nullptr) {
      std::fill_n(asked, n, 0.0);
      idle_controls(physics, time, rows, states, asked, controls);
    }
    const auto needs_law = [&](const Plan& plan) {
      return time >= plan.ends || (deviations == nullptr && guarded.members != Team::all().members);
    };
    int count = 0;
    for (int row = 0; row < rows; ++row) {
      if (needs_law(plans[row])) std::copy_n(states + row * n, n, asked + count++ * n);
    }
    if (count > 0) law.play(time, count, asked, facts.is_receding(), answers, scratch);
    for (int row = 0; row < rows; ++row) {
      double* joint = controls + row * m;
      for (int j = 0; j < m; ++j) {
        if (deviations != nullptr && !guarded.has(facts.owner(j))) {
          joint[j] = std::clamp(joint[j] + deviations[j], facts.lowest[j], facts.highest[j]);
        } else if (needs_law(plans[row])) {
          joint[j] = answers[j];
        }
      }
      if (needs_law(plans[row])) answers += m;
      if (time < plans[row].ends) overlay(facts, plans[row].opening, joint);
    }
  }

  /// Fills in each prospect from its plan, over `periods` of `period`. A play is given up once its
  /// gap is below `hopeless`.
  void foresee(double time, const double* state, std::span<Prospect> prospects, int periods,
               const ControlPeriod& period, double hopeless, Scratch scratch) const {
    const Facts& facts = physics.facts;
    const int n = facts.states;
    const int m = facts.controls;
    const OutcomeLayout layout{n, facts.players};
    const int num_gaps = facts.players * facts.constraints;
    int rows = static_cast<int>(prospects.size());
    auto* live = scratch.take<Prospect*>(rows);
    auto* plans = scratch.take<Plan>(rows);
    auto* states = scratch.take<double>(rows * n);
    auto* next = scratch.take<double>(rows * n);
    auto* controls = scratch.take<double>(rows * m);
    auto* outcomes = scratch.take<double>(rows * layout.size());
    auto* gaps = scratch.take<double>(rows * num_gaps);
    for (int row = 0; row < rows; ++row) {
      live[row] = &(prospects[row] = {prospects[row].plan, infinity});
      plans[row] = prospects[row].plan;
      std::copy_n(state, n, states + row * n);
    }
    // The states are exactly those of the real play. Costs and gaps can do with longer steps.
    const ControlPeriod watched{
        period.duration,
        count_pieces(period.duration, 8 * facts.period.duration / facts.period.substeps)};
    for (int k = 0; k < periods && rows > 0; ++k) {
      const double now = time + k * period.duration;
      play(now, rows, plans, states, controls, scratch);
      const Points<double> at{{&now}, {states, n}};
      physics.run(rows, Advance<double>{at, {controls, m}, period, {next, n}});
      physics.run(rows,
                  Outcomes<double>{at, {controls, m}, watched, {}, {outcomes, layout.size()}});
      physics.run(
          rows, LeastGaps<double>{at, {controls, m}, watched, {gaps, facts.constraints, num_gaps}});
      int kept = 0;
      for (int row = 0; row < rows; ++row) {
        Prospect& prospect = *live[row];
        add_period(prospect, outcomes + row * layout.size(), gaps + row * num_gaps);
        if (prospect.gap < hopeless) continue;
        live[kept] = &prospect;
        plans[kept] = prospect.plan;
        std::copy_n(next + row * n, n, states + kept++ * n);
      }
      rows = kept;
    }
    const int size = jet::gradient + n;
    const PlayerRows<double> ends{scratch.take<double>(facts.players * rows * size), rows * size,
                                  size};
    physics.run(rows, TerminalCosts<double>{{states, n}, ends});
    for (int i = 0; i < rows * facts.players; ++i)
      live[i % rows]->costs[i / rows] += *ends(i / rows, i % rows);
  }

  void add_period(Prospect& prospect, const double* outcomes, const double* gaps) const {
    const Facts& facts = physics.facts;
    const OutcomeLayout layout{facts.states, facts.players};
    prospect.gap = std::min(prospect.gap, facts.least_gap(gaps, guarded));
    for (int player = 0; player < facts.players; ++player) {
      prospect.costs[player] += outcomes[layout.running_cost(player)];
      prospect.penalties[player] += outcomes[layout.penalty(player)];
      if (guarded.has(player) && outcomes[layout.worst_constraint(player)] > 0)
        prospect.breaks_constraint = true;
    }
  }
};

}  // namespace emp::runtime
