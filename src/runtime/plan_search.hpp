#pragma once

/// The look-ahead's choice of a plan. Its work is bounded: one play of the law, one rough play of
/// each candidate, and one exact play of each of four finalists.

#include <utility>

#include "emp/runtime/lookahead_data.hpp"
#include "runtime/forecast.hpp"

namespace emp::runtime {

template <class Physics>
class PlanSearch {
 public:
  static constexpr int rough_periods = 32;
  static constexpr int finalists = 4;

  /// Without the law's.
  static constexpr int64_t bytes(const Facts& facts, const LookaheadSettings& settings) {
    const int64_t candidates = int64_t{most_openings(facts, settings)} * settings.durations;
    return Forecaster<Physics>::bytes(facts, candidates + finalists) + held_gap_bytes(facts) +
           Scratch::bytes_for((candidates + 1) * int64_t{sizeof(Prospect) / sizeof(double)} +
                                  int64_t{most_openings(facts, settings) + 1} * facts.controls +
                                  2 * std::ssize(facts.corners),
                              5);
  }

  PlanSearch(const Forecaster<Physics>& forecaster, const LookaheadSettings& settings, double time,
             const double* state)
      : forecaster_(forecaster),
        facts_(forecaster.physics.facts),
        settings_(settings),
        time_(time),
        state_(state),
        periods_(std::max(1, static_cast<int>(std::lround(facts_.time_left(time) / period())))) {}

  /// Writes the plan's opening, if it has one. A later `attempt` takes other finalists.
  Prospect find(int attempt, double* opening, Scratch scratch) {
    forecaster_.foresee(time_, state_, {&by_law_, 1}, periods_, facts_.period, -infinity, scratch);
    if (by_law_.gap >= settings_.margin && !by_law_.breaks_constraint) return by_law_;

    const int count = std::min(periods_, rough_periods);
    const double duration = periods_ * period() / count;
    const std::span<Prospect> all = candidates(openings(scratch), duration, scratch);
    const double hopeless = std::min(by_law_.gap, settings_.margin);
    forecaster_.foresee(time_, state_, all, count,
                        {duration, count_pieces(duration * facts_.period.substeps, 8 * period())},
                        hopeless - std::abs(hopeless) / 2, scratch);
    std::array<Prospect, finalists> last{};
    const std::span<Prospect> chosen = choose_finalists(all, attempt, last);
    forecaster_.foresee(time_, state_, chosen, periods_, facts_.period, hopeless, scratch);

    Prospect best = by_law_;
    for (const Prospect& prospect : chosen) {
      if (rank(prospect) < rank(best)) best = prospect;
    }
    if (best.plan.opening != nullptr) std::copy_n(best.plan.opening, facts_.controls, opening);
    return best;
  }

 private:
  using Rank = std::pair<double, double>;

  static constexpr int most_openings(const Facts& facts, const LookaheadSettings& settings) {
    return facts.rows_of(facts.guesses) + settings.escapes;
  }

  double period() const { return facts_.period.duration; }
  bool is_joint() const { return forecaster_.guarded.members == Team::all().members; }

  /// Where the others do not follow the law, it may be of no use for the rest of the play.
  double longest_opening() const {
    const double share = forecaster_.deviations != nullptr ? 1 : settings_.longest_opening;
    return std::min(share * facts_.horizon, periods_ * period());
  }

  /// The game's guesses, and the corners that clear the constraints best when they are simply held.
  TeamChoices openings(Scratch& scratch) const {
    const Team team = forecaster_.guarded;
    const int most = most_openings(facts_, settings_);
    TeamChoices chosen{facts_, team, scratch.take<double>(most * facts_.controls)};
    chosen.add_all(facts_.guesses);
    Scratch own = scratch;
    TeamChoices corners{facts_, team, own.take<double>(std::ssize(facts_.corners))};
    corners.add_all(facts_.corners);
    auto* gaps = own.take<double>(corners.count);
    auto* now = own.take<double>(facts_.controls);
    forecaster_.play(time_, 1, &by_law_.plan, state_, now, own);
    const double span = std::min(settings_.longest_opening * facts_.horizon, periods_ * period());
    for (int row = 0; row < corners.count; ++row) {
      gaps[row] = gap_when_held(forecaster_.physics, time_, state_, corners[row], now,
                                {span, count_pieces(span, 4 * period())}, team, own);
    }
    for (int i = 0; i < corners.count && chosen.count < most; ++i) {
      double* best = std::max_element(gaps, gaps + corners.count);
      chosen.add(corners[static_cast<int>(best - gaps)]);
      *best = -infinity;
    }
    return chosen;
  }

  /// Each opening for whole numbers of rough periods. They end between two calls, clear of
  /// rounding.
  std::span<Prospect> candidates(const TeamChoices& openings, double rough_period,
                                 Scratch& scratch) const {
    auto* all = scratch.take<Prospect>(openings.count * settings_.durations);
    std::size_t count = 0;
    for (int i = 0, last = 0; i < settings_.durations; ++i) {
      const double share =
          std::pow(16, -static_cast<double>(i) / std::max(settings_.durations - 1, 1));
      const int length = count_pieces(share * longest_opening(), rough_period);
      if (std::exchange(last, length) == length) continue;
      const double held = std::round(length * rough_period / period()) - 0.5;
      for (int row = 0; row < openings.count; ++row)
        all[count++].plan = {openings[row],
                             time_ + std::min(held * period(), (length - 0.01) * rough_period)};
    }
    return {all, count};
  }

  /// In turn the best by rank and the one with the most room, since rough plays err.
  std::span<Prospect> choose_finalists(std::span<Prospect> all, int attempt,
                                       std::array<Prospect, finalists>& last) const {
    std::size_t count = 0;
    for (int i = 0; i < (attempt + 1) * finalists && !all.empty(); ++i, all = all.subspan(1)) {
      std::iter_swap(all.begin(), std::ranges::min_element(all, {}, [&](const Prospect& prospect) {
                       return i % 2 == 0 ? rank(prospect) : Rank{-prospect.gap, 0};
                     }));
      if (i >= attempt * finalists) last[count++] = all.front();
    }
    return {last.data(), count};
  }

  /// Lower is better. The gap decides up to the margin, and then the cost.
  ///
  /// The least summed cost would let rivals agree to go easy, which each would then betray. So a
  /// joint plan is weighed by how far it moves each player's cost from the law's own, were that
  /// safe.
  Rank rank(const Prospect& prospect) const {
    double weight = 0;
    for (int player = 0; player < facts_.players; ++player) {
      const double change =
          prospect.costs[player] + prospect.penalties[player] - by_law_.costs[player];
      if (forecaster_.guarded.has(player)) weight += is_joint() ? std::abs(change) : change;
    }
    return {-std::min(prospect.gap, settings_.margin), weight};
  }

  const Forecaster<Physics>& forecaster_;
  const Facts& facts_;
  const LookaheadSettings& settings_;
  double time_;
  const double* state_;
  int periods_;
  Prospect by_law_{{nullptr, -infinity}};
};

}  // namespace emp::runtime
