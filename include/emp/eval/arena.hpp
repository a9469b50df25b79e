#pragma once

/// Where a trained policy's controllers are played for a score.

#include <array>
#include <string>

#include "emp/core/json.hpp"
#include "emp/sim/lookahead.hpp"

namespace emp {

enum class ControllerKind : std::uint8_t { lookahead, network };
inline constexpr std::array controller_kinds{ControllerKind::lookahead, ControllerKind::network};
inline constexpr std::array controller_names{"lookahead", "network"};

inline const char* name_of(ControllerKind kind) {
  return controller_names.at(static_cast<std::size_t>(kind));
}

struct EvaluationSettings {
  ControllerKind controller = ControllerKind::lookahead;
  int starts = 600;
  int attempts_per_start = 4;
  double control_period = 0.02;
  double integration_step = 0.0025;
  bool ground_truth = true;
  double noise = 0;
  double noise_period = 0.05;
  int certify = 0;
  int nash_starts = 0;
  LookaheadSettings lookahead;

  static EvaluationSettings defaults(const Units& units);
  void parameters(const Binder& bind);
  TimeGrid grid(const GameInfo& info) const {
    return TimeGrid::covering(info.horizon, control_period, integration_step);
  }
};

enum class OpponentKind : std::uint8_t { self, constant, adversarial, replay, run };

/// Who takes the second seat, and what disturbs the play.
struct Conditions {
  OpponentKind opponent = OpponentKind::self;
  Tensor recording;                     ///< For `replay`: [K, N or 1, u].
  std::shared_ptr<const Policy> rival;  ///< For `run`. It plays the same kind of controller.
  double noise = 0;

  bool is_self_play() const { return opponent == OpponentKind::self && noise == 0; }
};

/// What happened from each of N starts.
struct Record {
  Totals totals;
  Tensor states_outside;  ///< The number of nodes outside the training domain: [N].
  Trajectories played;    ///< Only if it was asked for.
};

/// It refers to its arguments, which must outlive it.
struct Arena {
  const Game& game;
  const Policy& policy;
  const EvaluationSettings& settings;
  uint64_t seed = 0;  ///< Of the noise, and of the certificate's starts.

  /// Works through the starts in parts, so its memory is bounded unless it keeps the trajectories.
  Record play(ControllerKind kind, const Tensor& starts, const Conditions& conditions = {},
              bool keeps_trajectories = false) const;
};

/// Whether each of `states` [..., x] lies outside the training domain. Angles never do.
Tensor is_outside_domain(const GameInfo& info, const Tensor& states);

}  // namespace emp
