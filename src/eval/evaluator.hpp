#pragma once

/// Where a trained policy's controllers are played for a score.

#include <array>
#include <functional>
#include <optional>
#include <string>

#include "emp/core/json.hpp"
#include "emp/sim/lookahead.hpp"
#include "eval/controllers.hpp"

namespace emp {

struct EvaluationSettings {
  ControllerKind controller = "lookahead";
  int starts = 600;
  bool tuning = false;  ///< Scores on a stream of starts that is apart from the test starts.
  int attempts_per_start = 4;
  double control_period = 0.02;
  double integration_step = 0.0025;
  bool ground_truth = true;
  double noise = 0;
  double noise_period = 0.05;
  int certify = 0;
  double significance = 0.05;
  int horizons = 10;
  int nash_starts = 0;
  LookaheadSettings lookahead;

  static EvaluationSettings defaults(const Units& units);
  void parameters(const Binder& bind);
  int64_t max_attempts() const { return int64_t{starts} * attempts_per_start; }

  /// Starts `first` to `first + count` of the stream that is scored on. It depends on no seed, and
  /// shares no numbers with training or validation.
  Tensor stream(const GameInfo& info, int64_t count, int64_t first = 0) const {
    return sample_box(info.picked_starts(), RandomStream(tuning ? Purpose::tuning : Purpose::test),
                      count, first);
  }

  TimeGrid grid(const GameInfo& info) const {
    return TimeGrid::covering(info.horizon, control_period, integration_step);
  }

  /// The whole of a receding game's play, and `grid` for any other.
  TimeGrid long_grid(const GameInfo& info) const {
    TimeGrid all = grid(info);
    if (info.is_receding()) all.periods *= horizons;
    return all;
  }
};

class ReachPolicy;
struct Evaluator;

/// Who takes the other seats, and what disturbs or guards the play.
struct PlayConditions {
  /// Makes the opponent of a controller of that kind, for the starts with those numbers. If empty,
  /// the policy plays itself.
  std::function<std::unique_ptr<Controller>(const Evaluator&, ControllerKind,
                                            const Tensor& numbers)>
      opponent;
  double noise = 0;
  Tensor is_playable;  ///< By start number, if the opponent cannot play them all.

  int own_seat = 0;
  std::shared_ptr<const ReachPolicy> filter;  ///< Of that seat's controls, if any.

  bool is_self_play() const { return !opponent && noise == 0 && !filter; }
  /// The player whose constraints count, if not everyone's do.
  std::optional<int> seat() const { return opponent ? std::optional(own_seat) : std::nullopt; }
};

/// What happened from each of N starts.
struct Record {
  Totals totals;
  Tensor states_outside;  ///< The number of nodes outside the training domain: [N].
  Trajectories played;    ///< Only if it was asked for.
};

/// It refers to its arguments, which must outlive it.
struct Evaluator {
  const Game& game;
  const Policy& policy;
  const EvaluationSettings& settings;
  uint64_t seed = 0;     ///< Of the noise, and of the certificate's starts.
  bool recedes = false;  ///< Whether plays go on for many horizons.

  TimeGrid grid() const {
    return recedes ? settings.long_grid(game.info()) : settings.grid(game.info());
  }
  /// The one that plays as the trained controller is meant to.
  Evaluator deployed() const { return {game, policy, settings, seed, game.info().is_receding()}; }

  /// Works through the starts in parts, so its memory is bounded unless it keeps the trajectories.
  /// A start's number, by default its row, chooses its noise and its recorded opponent.
  Record play(const ControllerKind& kind, const Tensor& starts,
              const PlayConditions& conditions = {}, bool keeps_trajectories = false,
              const Tensor& numbers = {}) const;

  /// One batch of plays by any controller, against the opponent that `kind` would meet.
  Trajectories play_as(const Controller& own, const ControllerKind& kind, const Tensor& starts,
                       const PlayConditions& conditions, const Tensor& numbers) const;
};

/// Whether each of `states` [..., x] lies outside the training domain. Angles never do.
Tensor is_outside_domain(const GameInfo& info, const Tensor& states);

}  // namespace emp
