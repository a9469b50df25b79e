#include "solvers/equilibrium_units.hpp"

#include <optional>

#include "solvers/search.hpp"

namespace emp {
namespace {

constexpr int measured_starts = 32;

/// Those that are finite. With `earlier` plays of a game with another penalty, no search is needed.
std::vector<Play> sample_plays(const Game& game, bool is_penalised,
                               const std::vector<Play>& earlier) {
  BvpSettings settings = BvpSettings::defaults(game.info());
  settings.restarts = 0;
  std::vector<std::optional<Play>> found(earlier.empty() ? measured_starts : earlier.size());
  parallel_jobs(std::ssize(found), [&](int64_t i) {
    if (!earlier.empty()) {
      const Play& known = earlier[i];
      found[i] =
          Play(game, known.states().row(0), known.controls(), known.control_period().substeps);
      descend(*found[i], {.iterations = settings.seed_iterations});
      return;
    }
    const Eigen::VectorXd start =
        as_row(game.info().starts.sample(RandomStream(Purpose::checks), i));
    found[i] = is_penalised ? search_equilibria(game, settings, start).front()
                            : free_play(game, settings, start);
  });
  std::vector<Play> plays;
  for (const std::optional<Play>& play : found) {
    if (play && std::isfinite(play->cost())) plays.push_back(*play);
  }
  return plays;
}

Units units_of(const Game& game, const std::vector<Play>& plays) {
  std::vector<PlaySizes> sizes;
  for (const Play& play : plays) {
    const auto start = play.states().row(0);
    const Play idle(game, start, play.periods(), play.control_period().substeps,
                    [&](int k, auto state) {
                      state = play.states().row(k);
                      return idle_controls_at(game, k * play.control_period().duration, state);
                    });
    sizes.push_back({{start.begin(), start.end()},
                     play.running_cost(),
                     play.cost(0),
                     play.running_cost() - idle.running_cost()});
  }
  return measure_units(game, sizes);
}

/// Each term of the penalty, as a mean over the plays and the players.
Eigen::RowVectorXd mean_penalties(const Game& game, const std::vector<Play>& plays) {
  const GameInfo& info = game.info();
  const OutcomeLayout layout = info.outcome_layout(Derivatives::by_states_and_controls);
  Eigen::RowVectorXd sum = Eigen::RowVectorXd::Zero(layout.terms);
  for (const Play& play : plays) {
    const RowMatrix outcomes = LocalEquilibrium(play, {}, 1).outcomes;
    for (int player = 0; player < info.players; ++player)
      sum += outcomes.middleCols(layout.penalty_term(player, 0), layout.terms).colwise().sum();
  }
  return sum / static_cast<double>(info.players * plays.size());
}

}  // namespace

Units units_at_equilibria(const std::function<std::shared_ptr<const Game>(const Units&)>& game_with,
                          const Units& rough) {
  constexpr int max_passes = 5;
  constexpr double max_thickening = 4;
  // As shares of the unit of cost. A margin costs some ten times its penalty.
  constexpr double active_penalty = 1e-5;
  constexpr double dear_penalty = 0.05;
  Units units = rough;
  std::vector<double> thickenings(rough.gaps.size(), 1);
  std::vector<Play> plays;
  for (int pass = 0; pass < max_passes; ++pass) {
    const std::shared_ptr<const Game> game = game_with(units);
    plays = sample_plays(*game, /*is_penalised=*/pass > 0, plays);
    if (plays.size() < measured_starts / 2) break;
    const double earlier_cost = units.cost;
    units = units_of(*game, plays);
    bool is_settled = pass > 0 && std::abs(std::log10(units.cost / earlier_cost)) < 0.8;
    // Free play may cost nothing, so it only bounds a rough measure that has gone wild.
    if (pass == 0)
      units.cost =
          units.cost > 1e-6 * rough.cost ? std::min(rough.cost, 10 * units.cost) : rough.cost;
    const Eigen::RowVectorXd penalties = mean_penalties(*game, plays) / units.cost;
    // Only a thicker wall leaves the ways of passing as they were.
    if (!is_settled) plays.clear();
    const bool may_thicken = is_settled && penalties.size() == std::ssize(thickenings);
    for (int k = 0; k < std::ssize(thickenings); ++k) {
      if (may_thicken && thickenings[k] < max_thickening && penalties[k] > active_penalty &&
          penalties[k] < dear_penalty) {
        thickenings[k] *= 2;
        is_settled = is_settled && thickenings[k] == max_thickening;
      }
      units.gaps[k] *= thickenings[k];
    }
    if (is_settled) break;
  }
  return units;
}

}  // namespace emp
