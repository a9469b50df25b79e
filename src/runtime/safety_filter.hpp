#pragma once

/// The worst-case safety value V, and the filter that keeps it positive.
///
/// The filter takes the controls nearest to the proposed ones with which, whatever the others do,
///
///     dV/dt ≥ -rate (V - margin)
///
/// (Choi et al., 2021; Borquez et al., 2023). If there are none, it takes the safest.

#include <bit>

#include "runtime/value_function.hpp"

namespace emp::runtime {

struct ReachModel {
  ValueFunction value;                    ///< Added to the team's least gap.
  std::array<Team, max_players> teams{};  ///< Each player's. It is empty if its V was not learned.
  Numbers assumed_lowest;                 ///< The bounds of whoever is not in the team.
  Numbers assumed_highest;
  double margin = 0;
  double rate = 0;

  constexpr int64_t bytes(const Facts& facts) const {
    const int64_t per_row = (facts.players + 1) * (facts.states + 2) + facts.controls +
                            facts.players * facts.constraints;
    return 2 * Block::bytes(facts) + 2 * Block::jet_bytes(facts) + value.bytes(facts) +
           Scratch::bytes_for(int64_t{facts.controls + 4} * (facts.controls + facts.states + 8) +
                                  Block::most_rows * per_row,
                              12);
  }
};

template <class Physics>
struct SafetyFilter {
  const Physics& physics;
  const ReachModel& model;

  struct Result {
    QueryStatus status = QueryStatus::invalid;
    double value = NAN;
    bool has_intervened = false;
  };

  bool knows(int player) const {
    return player >= 0 && player < physics.facts.players && model.teams[player].members != 0;
  }

  /// V at each row, which is never above the present gap.
  void values(int player, int64_t rows, const double* times, const double* states, double* out,
              Scratch scratch) const {
    const int n = physics.facts.states;
    std::fill_n(out, rows, NAN);
    if (!knows(player)) return;
    in_blocks(rows, [&](int64_t first, int count) {
      Scratch own = scratch;
      const Rows<float> jets = jets_at(player, count, {times + first, 1}, states + first * n, own);
      for (int64_t row = first; row < first + count; ++row) {
        if (physics.facts.status(times[row], states + row * n, false) != QueryStatus::invalid)
          out[row] = *jets[row - first];
      }
    });
  }

  /// Changes the entries of the joint `controls` that are the player's and its allies'.
  Result apply(int player, double time, const double* state, double* controls,
               Scratch scratch) const {
    const Facts& facts = physics.facts;
    const int m = facts.controls;
    if (!knows(player)) return {};
    const Team team = model.teams[player];
    Result result{facts.status(time, state, facts.is_receding())};
    if (result.status == QueryStatus::invalid) {
      std::fill_n(controls, m, NAN);
      return result;
    }
    const Rows<float> jets = jets_at(player, 1, {&time}, state, scratch);
    const float* jet = jets[0];
    result.value = jet[jet::value];
    auto* safest = scratch.take<double>(m);
    saddle(team, time, 1, state, jets, safest, scratch);

    const Rows<double> tried = alternatives(team, controls, safest, scratch);
    double* rates = value_rates(time, state, jet, tried, scratch);
    const double allowed = -model.rate * (result.value - model.margin);
    double missing = allowed - rates[m];
    for (int j = 0; j < m; ++j) rates[j] -= rates[m];
    // The controls are held for a period, over which V is not linear. So each try is played out.
    double* joint = tried[0];
    for (int attempt = 0; attempt < most_tries; ++attempt) {
      std::copy_n(tried[m], m, joint);
      if (missing > 0) project(team, missing, rates, safest, joint);
      if (attempt + 1 == most_tries || std::equal(joint, joint + m, safest)) break;
      const double found =
          (value_after(player, time, state, joint, scratch) - result.value) / facts.period.duration;
      if (found >= allowed) break;
      missing = std::max(missing, 0.0) + 1.2 * (allowed - found);
    }
    result.has_intervened = !std::equal(joint, joint + m, tried[m]);
    for (int j = 0; j < m; ++j) {
      if (team.has(facts.owner(j))) controls[j] = joint[j];
    }
    return result;
  }

  /// The team's safest controls, and the others' worst.
  void saddle_at(int player, double time, int64_t rows, const double* states, double* controls,
                 Scratch scratch) const {
    in_blocks(rows, [&](int64_t first, int count) {
      Scratch own = scratch;
      const double* at = states + first * physics.facts.states;
      const Rows<float> jets = jets_at(player, count, {&time}, at, own);
      saddle(model.teams[player], time, count, at, jets, controls + first * physics.facts.controls,
             own);
    });
  }

  /// For each start, the least of V there and of the gaps in a play of `saddle_at`. Where nobody
  /// opposes the team, that play alone decides.
  void clearances(int player, int64_t rows, const double* starts, double* out,
                  Scratch scratch) const {
    const Facts& facts = physics.facts;
    const Team team = model.teams[player];
    const int size = facts.players * facts.constraints;
    const Rows<double> states{scratch.take<double>(Block::most_rows * facts.states), facts.states};
    auto* controls = scratch.take<double>(Block::most_rows * facts.controls);
    auto* gaps = scratch.take<double>(Block::most_rows * size);
    const std::array<double, Block::most_rows> zeros{};
    std::fill_n(out, rows, infinity);
    in_blocks(rows, [&](int64_t first, int count) {
      std::copy_n(starts + first * facts.states, count * facts.states, states.data);
      if (std::popcount(team.members) < facts.players)
        values(player, count, zeros.data(), states.data, out + first, scratch);
      for (int k = 0; k < count_pieces(facts.horizon, facts.period.duration); ++k) {
        const double time = k * facts.period.duration;
        saddle_at(player, time, count, states.data, controls, scratch);
        const Points<double> at{{&time}, {states.data, states.stride}};
        const Rows<const double> held{controls, facts.controls};
        physics.run(count,
                    LeastGaps<double>{at, held, facts.period, {gaps, facts.constraints, size}});
        physics.run(count, Advance<double>{at, held, facts.period, states});
        for (int row = 0; row < count; ++row)
          out[first + row] = std::min(out[first + row], facts.least_gap(gaps + row * size, team));
      }
    });
  }

 private:
  static constexpr int most_tries = 3;

  /// Row j has the safest value of control j, and the last row has what was proposed. In each, the
  /// others do their worst.
  Rows<double> alternatives(Team team, const double* proposed, const double* safest,
                            Scratch& scratch) const {
    const Facts& facts = physics.facts;
    const int m = facts.controls;
    const Rows<double> rows{scratch.take<double>((m + 1) * m), m};
    for (int j = 0; j < m; ++j) {
      const bool is_given = team.has(facts.owner(j)) && !std::isnan(proposed[j]);
      const double own =
          is_given ? std::clamp(proposed[j], facts.lowest[j], facts.highest[j]) : safest[j];
      for (int row = 0; row <= m; ++row) rows[row][j] = row == j ? safest[j] : own;
    }
    return rows;
  }

  double value_after(int player, double time, const double* state, const double* controls,
                     Scratch scratch) const {
    const Facts& facts = physics.facts;
    auto* next = scratch.take<double>(facts.states);
    physics.run(1, Advance<double>{{{&time}, {state}}, {controls}, facts.period, {next}});
    double later = time + facts.period.duration;
    if (time <= facts.horizon) later = std::min(later, facts.horizon);
    return *jets_at(player, 1, {&later}, next, scratch)[0];
  }

  /// Past the horizon, the value with a whole horizon ahead is the only one that still protects.
  Rows<float> jets_at(int player, int rows, Rows<const double> times, const double* states,
                      Scratch& scratch) const {
    const Facts& facts = physics.facts;
    const Team team = model.teams[player];
    const int first = std::countr_zero(team.members);  // Allies share its network.
    std::array<double, Block::most_rows> within{};
    for (int row = 0; row < rows; ++row)
      within[row] = *times[row] > facts.horizon ? 0 : *times[row];
    const Block block(physics, rows, {within.data(), 1}, states, facts.is_receding(), scratch);
    const PlayerRows<float> jets = block.zero_jets(facts, scratch);
    physics.run(rows, GapJets<float>{block.at, jets});
    const Rows<float> own{jets(first, 0), jets.stride};
    std::array<float, Block::most_rows> gaps{};
    for (int row = 0; row < rows; ++row) {
      for (int ally = first + 1; ally < facts.players; ++ally) {
        if (team.has(ally) && *jets(ally, row) < *own[row])
          std::copy_n(jets(ally, row), jets.stride, own[row]);
      }
      gaps[row] = *own[row];
    }
    model.value.add_jets(facts, block, first, 1, jets, true, scratch);
    for (int row = 0; row < rows; ++row) {
      *own[row] = std::min(*own[row], gaps[row]);
      if (facts.is_receding() || *times[row] > facts.horizon) own[row][jet::time] = 0;
    }
    return own;
  }

  void saddle(Team team, double time, int rows, const double* states, Rows<float> jets,
              double* controls, Scratch scratch) const {
    const Facts& facts = physics.facts;
    const int size = rows * static_cast<int>(jets.stride);
    auto* signed_jets = scratch.take<double>(facts.players * size);
    for (int player = 0; player < facts.players; ++player) {
      for (int i = 0; i < size; ++i)
        signed_jets[player * size + i] = team.has(player) ? -jets.data[i] : jets.data[i];
    }
    physics.run(rows, OptimalControls<double>{.at = {{&time}, {states, facts.states}},
                                              .safety_jets = {signed_jets, size, jets.stride},
                                              .controls = {controls, facts.controls}});
    for (int i = 0; i < rows * facts.controls; ++i) {
      if (const int j = i % facts.controls; !team.has(facts.owner(j)))
        controls[i] = std::clamp(controls[i], model.assumed_lowest[j], model.assumed_highest[j]);
    }
  }

  /// dV/dt under each of the rows of `tried`.
  double* value_rates(double time, const double* state, const float* jet, Rows<double> tried,
                      Scratch& scratch) const {
    const Facts& facts = physics.facts;
    const int rows = facts.controls + 1;
    auto* rates = scratch.take<double>(rows);
    const Rows<double> dynamics{scratch.take<double>(rows * facts.states), facts.states};
    const PlayerRows<double> unused{scratch.take<double>(1)};
    physics.run(
        rows,
        Rates<double>{{{&time}, {state}}, {tried.data, tried.stride}, dynamics, unused, unused});
    for (int row = 0; row < rows; ++row) {
      rates[row] = jet[jet::time];
      for (int i = 0; i < facts.states; ++i)
        rates[row] += jet[jet::gradient + i] * dynamics[row][i];
    }
    return rates;
  }

  /// The least change, measured in the controls' ranges, that gains `missing`. Control j gains
  /// `gains[j]` by going all the way to its safest value. That is exact for affine dynamics.
  void project(Team team, double missing, const double* gains, const double* safest,
               double* controls) const {
    const Facts& facts = physics.facts;
    const auto share = [&](int j, double multiplier) {
      if (!team.has(facts.owner(j)) || gains[j] <= 0) return 0.0;
      const double way = (safest[j] - controls[j]) / facts.range(j);
      return std::min(1.0, multiplier * gains[j] / (way * way));
    };
    // The gain is concave and piecewise linear in the multiplier, so each step finds one more
    // piece.
    double multiplier = 0;
    for (int step = 0; step <= facts.controls; ++step) {
      double gained = 0;
      double slope = 0;
      for (int j = 0; j < facts.controls; ++j) {
        const double used = share(j, multiplier);
        gained += used * gains[j];
        if (used < 1) slope += share(j, 1e-100) * 1e100 * gains[j];
      }
      if (slope == 0 || gained >= missing) break;
      multiplier += (missing - gained) / slope;
    }
    for (int j = 0; j < facts.controls; ++j)
      controls[j] += share(j, multiplier) * (safest[j] - controls[j]);
  }
};

}  // namespace emp::runtime
