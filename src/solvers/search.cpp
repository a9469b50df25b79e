#include "solvers/search.hpp"

#include <algorithm>

#include "solvers/waves.hpp"

namespace emp {
namespace {

int substeps_of(const BvpSettings& settings) {
  return count_pieces(settings.seed_steps, settings.seed_periods);
}

/// How the penalty's wall first meets a rough play.
enum class Wall : std::uint8_t {
  high,    ///< Keeps it on its side, though it may cost more than a collision.
  rising,  ///< Eases it out of a collision, from which the full wall would throw it far.
};

Play settle(Play play, Wall wall, const BvpSettings& settings,
            const std::function<bool(const Play&)>& is_futile = {}) {
  const auto descend_roughly = [&](double share) {
    descend(play, {.penalty_share = share,
                   .iterations = settings.seed_iterations / 6,
                   .cost_tolerance = 0.03});
  };
  if (wall == Wall::high) descend_roughly(30);
  const double bearable = 3 * play.game().info().units.cost;
  for (double share = 1e-7; wall == Wall::rising && play.penalty() > bearable;) {
    share = std::max(8 * share, bearable / play.penalty());
    if (share > 0.5) break;
    descend_roughly(share);
  }
  descend(play, {.iterations = settings.seed_iterations, .is_futile = is_futile});
  return play;
}

class EquilibriumSearch {
 public:
  EquilibriumSearch(const Game& game, const BvpSettings& settings, const Eigen::VectorXd& start)
      : info_(game.info()),
        settings_(settings),
        free_(free_play(game, settings, start)),
        around_(free_, {}, 0),
        waves_(game, start.data(), free_.controls().data()) {
    keep(settle(free_, Wall::rising, settings));
  }

  /// Whether it is the best so far, by more than the descent's own error.
  bool keep(Play play) {
    const bool is_best =
        plays_.empty() || play.cost() < plays_.front().cost() - 0.01 * info_.units.cost;
    const auto twin =
        std::ranges::find_if(plays_, [&](const Play& other) { return are_twins(play, other); });
    if (twin == plays_.end()) {
      plays_.push_back(std::move(play));
    } else if (play.cost() < twin->cost()) {
      *twin = std::move(play);
    }
    std::ranges::stable_sort(plays_, {}, [](const Play& found) { return found.cost(); });
    return is_best;
  }

  /// Lets all players, and then each alone, dodge the other way, for as long as that gains.
  void try_other_sides() {
    const int alone = info_.players > two_players ? info_.players : 0;
    for (int player = -1; player < alone && dodges(); ++player) {
      const RowMatrix best = best_offsets();
      RowMatrix offsets = best;
      if (player < 0) {
        offsets *= -2;
      } else {
        offsets.middleCols(info_.first_control(player), info_.num_controls(player)) *= -3;
        if (is_slight(offsets - best)) continue;
      }
      if (try_offsets(offsets) && player >= 0) player = -1;
    }
  }

  /// A slow wave on each control and its opposite, around the free play or the best one.
  bool try_waves(int number) {
    const RandomStream random = RandomStream(Purpose::restarts).fork(number);
    const double usual = std::clamp(plays_.front().cost() - free_.cost(0), 5 * info_.units.cost,
                                    100 * info_.units.cost);
    const double budget = usual * std::pow(10, random.uniform(0, -0.3, 1));
    const RowMatrix waves = waves_.draw(random, free_.periods(), budget, /*most_turns=*/3);
    const RowMatrix centre = best_offsets() * (number % 2);
    const bool first_gains = try_offsets(centre + waves);
    return try_offsets(centre - waves, Wall::rising) || first_gains;
  }

  /// Whether the constraints change the best play at all.
  bool dodges() const {
    return plays_.front().penalty() > 1e-3 * info_.units.cost || free_.least_gap() <= 0;
  }
  bool has_one_play() const { return plays_.size() == 1; }

  std::vector<Play> plays() && { return std::move(plays_); }

 private:
  bool is_slight(const RowMatrix& change) const {
    return waves_.effort_of(change) < 0.03 * info_.units.cost;
  }
  bool are_twins(const Play& one, const Play& other) const {
    return is_slight(one.controls() - other.controls());
  }

  RowMatrix best_offsets() const {
    const Play& best = plays_.front();
    RowMatrix offsets = best.controls();
    for (int k = 0; k < best.periods(); ++k)
      offsets.row(k) -= around_.tracking(k, best.states().row(k) - free_.states().row(k));
    return offsets;
  }

  /// Gives up on a descent that has met a known play, or that crawls far above the best one.
  bool try_offsets(const RowMatrix& offsets, Wall wall = Wall::high) {
    constexpr std::size_t span = 4;
    std::vector<double> excesses;
    bool is_futile = false;
    Play play = settle(around_.play_with(offsets), wall, settings_, [&](const Play& now) {
      const double excess = excesses.emplace_back(now.cost() - plays_.front().cost());
      const bool crawls = excesses.size() > span && excess > 5 * info_.units.cost &&
                          excess > 0.8 * excesses.rbegin()[span];
      return is_futile = crawls || std::ranges::any_of(plays_, [&](const Play& known) {
                           return known.cost() < now.cost() && are_twins(now, known);
                         });
    });
    return !is_futile && keep(std::move(play));
  }

  const GameInfo& info_;
  const BvpSettings& settings_;
  Play free_;
  LocalEquilibrium around_;
  Waves waves_;
  std::vector<Play> plays_;
};

}  // namespace

Eigen::RowVectorXd idle_controls_at(const Game& game, double time,
                                    const Eigen::RowVectorXd& state) {
  const Eigen::RowVectorXd no_costate = Eigen::RowVectorXd::Zero(state.size());
  Eigen::RowVectorXd idle(game.info().num_controls());
  game.run({}, OptimalControls<double>{.at = {{&time}, {state.data()}},
                                       .costates = {no_costate.data()},
                                       .controls = {idle.data()}});
  return idle;
}

Play idle_play(const Game& game, const Eigen::VectorXd& start, int periods, int substeps) {
  return {game, start, periods, substeps, [&](int k, const auto& state) {
            return idle_controls_at(game, k * game.info().horizon / periods, state);
          }};
}

Play free_play(const Game& game, const BvpSettings& settings, const Eigen::VectorXd& start) {
  const DescentOptions options{
      .penalty_share = 0, .iterations = settings.seed_iterations, .cost_tolerance = 1e-3};
  Play best = idle_play(game, start, settings.seed_periods, substeps_of(settings));
  // Left idle, an unstable game runs off. The expansion at its start knows how to hold it, though
  // not how hard it may head for the goal. So several are tried, until two agree.
  const LocalEquilibrium at_start(game, best.states().row(0).replicate(best.periods() + 1, 1),
                                  best.controls().row(0).replicate(best.periods(), 1),
                                  best.control_period(), {}, 0);
  // A whole step can leap past the nearest minimum, as by a full turn of a joint. The others may.
  DescentOptions careful = options;
  careful.trust_region = 0.5;
  descend(best, careful);
  for (const double haste : {1.0, 0.3, 0.0}) {
    Play held = at_start.play_with(haste * at_start.offsets);
    descend(held, options);
    const double gain = best.cost(0) - held.cost(0);
    if (gain > 0) best = std::move(held);
    if (std::abs(gain) < 0.05 * std::min(std::abs(best.cost(0)), 30 * game.info().units.cost) +
                             0.01 * game.info().units.cost)
      break;
  }
  return best;
}

Play settle_guess(const Game& game, const BvpSettings& settings, const Eigen::VectorXd& start,
                  const std::vector<double>& guess) {
  // A guess only has to choose a way of passing. Held for longer, it would lead far from any play.
  const double longest = 150 * game.info().units.pace;
  return settle({game, start, settings.seed_periods, substeps_of(settings),
                 [&](int k, const auto& state) {
                   const double time = k * game.info().horizon / settings.seed_periods;
                   return time < longest ? as_row(guess) : idle_controls_at(game, time, state);
                 }},
                Wall::high, settings);
}

std::vector<Play> search_equilibria(const Game& game, const BvpSettings& settings,
                                    const Eigen::VectorXd& start) {
  EquilibriumSearch search(game, settings, start);
  if (game.info().has_own_guesses) {
    for (const auto& guess : game.info().guesses)
      search.keep(settle_guess(game, settings, start, guess));
  }
  search.try_other_sides();
  for (int pair = 0; 2 * pair < settings.restarts; ++pair) {
    if (search.try_waves(pair)) search.try_other_sides();
    if (search.has_one_play() && !search.dodges()) break;
  }
  return std::move(search).plays();
}

}  // namespace emp
