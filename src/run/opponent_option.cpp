#include "run/opponent_option.hpp"

#include <ranges>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "emp/core/errors.hpp"
#include "emp/run/stored_run.hpp"
#include "emp/sim/opponents.hpp"
#include "run/replay_file.hpp"

namespace emp {
namespace {

struct OpponentRequest {
  std::string argument;
  const Experiment& experiment;
  const Tensor& own_starts;
  at::Device device;
};

PlayConditions against_itself(const OpponentRequest& /*request*/) { return {}; }

PlayConditions against_constant(const OpponentRequest& /*request*/) {
  return {[](const Evaluator& evaluator, ControllerKind /*kind*/, const Tensor& /*numbers*/) {
    return std::make_unique<FeedbackLaw>(constant_opponent(evaluator.game));
  }};
}

PlayConditions against_adversary(const OpponentRequest& /*request*/) {
  return {[](const Evaluator& evaluator, ControllerKind /*kind*/, const Tensor& /*numbers*/) {
    return std::make_unique<FeedbackLaw>(adversarial_opponent(
        evaluator.game, evaluator.policy, evaluator.settings.grid(evaluator.game.info())));
  }};
}

PlayConditions against_replay(const OpponentRequest& request) {
  const GameInfo& info = request.experiment.game->info();
  const EvaluationSettings& settings = request.experiment.evaluation;
  const TimeGrid grid = settings.grid(info);
  const Replay replay =
      read_replay(request.argument, info, grid,
                  request.own_starts.defined() ? request.own_starts
                                               : settings.stream(info, settings.max_attempts()));
  return {.opponent =
              [=](const Evaluator& /*evaluator*/, ControllerKind /*kind*/, const Tensor& numbers) {
                return std::make_unique<FeedbackLaw>(
                    recorded_controls(replay.controls.index_select(1, numbers), grid));
              },
          .is_playable = replay.is_covered};
}

PlayConditions against_run(const OpponentRequest& request) {
  const GameInfo& info = request.experiment.game->info();
  const StoredRun run = StoredRun::load(request.argument, request.device);
  const GameInfo& theirs = run.experiment.game->info();
  if (theirs.name != info.name || theirs.horizon != info.horizon ||
      theirs.controls.lower != info.controls.lower ||
      theirs.controls.upper != info.controls.upper) {
    throw InputError(
        fmt::format("--opponent: {} was trained on '{}' and must share the game, horizon and "
                    "control bounds of this run",
                    request.argument, theirs.name));
  }
  const std::optional<int> seat = info.players == two_players ? std::optional(1) : std::nullopt;
  return {[rival = run.policy, seat](const Evaluator& evaluator, ControllerKind kind,
                                     const Tensor& /*numbers*/) {
    return evaluator.controller(kind, *rival, seat);
  }};
}

struct OpponentEntry {
  std::string_view usage;  ///< The name, and a colon and a placeholder if it takes an argument.
  PlayConditions (*read)(const OpponentRequest&);
};

constexpr std::array opponent_entries{
    OpponentEntry{"self", against_itself}, OpponentEntry{"constant", against_constant},
    OpponentEntry{"adversarial", against_adversary}, OpponentEntry{"replay:FILE", against_replay},
    OpponentEntry{"run:RUN", against_run}};

/// Up to and with the colon.
std::string_view opponent_name(std::string_view text) {
  return text.substr(0, std::min(text.find(':'), text.size()) + 1);
}

}  // namespace

PlayConditions read_conditions(const std::string& opponent, const Experiment& experiment,
                               const Tensor& own_starts, at::Device device) {
  const std::string_view name = opponent_name(opponent);
  for (const auto& [usage, read] : opponent_entries) {
    if (opponent_name(usage) != name) continue;
    PlayConditions conditions =
        read({opponent.substr(name.size()), experiment, own_starts, device});
    if (conditions.opponent && experiment.game->info().players == 1)
      throw InputError("--opponent: this game has one player");
    conditions.noise = experiment.evaluation.noise;
    return conditions;
  }
  throw InputError(
      fmt::format("--opponent cannot be '{}'. The choices are: {}", opponent,
                  fmt::join(std::views::transform(opponent_entries, &OpponentEntry::usage), ", ")));
}

}  // namespace emp
