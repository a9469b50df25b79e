#include "run/opponent_option.hpp"

#include <ranges>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "emp/core/errors.hpp"
#include "emp/run/stored_run.hpp"
#include "emp/sim/opponents.hpp"
#include "io/replay_file.hpp"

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
  return {
      [](const Evaluator& evaluator, const ControllerKind& /*kind*/, const Tensor& /*numbers*/) {
        return std::make_unique<FeedbackLaw>(constant_opponent(evaluator.game));
      }};
}

PlayConditions against_adversary(const OpponentRequest& /*request*/) {
  return {
      [](const Evaluator& evaluator, const ControllerKind& /*kind*/, const Tensor& /*numbers*/) {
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
              [=](const Evaluator& /*evaluator*/, const ControllerKind& /*kind*/,
                  const Tensor& numbers) {
                return std::make_unique<FeedbackLaw>(
                    recorded_controls(replay.controls.index_select(1, numbers), grid));
              },
          .is_playable = replay.is_covered};
}

PlayConditions against_run(const OpponentRequest& request) {
  const GameInfo& info = request.experiment.game->info();
  const StoredRun run = StoredRun::load(request.argument, request.device);
  const GameInfo& theirs = run.game->info();
  if (theirs.name != info.name || theirs.horizon != info.horizon ||
      theirs.controls.lower != info.controls.lower ||
      theirs.controls.upper != info.controls.upper) {
    throw InputError(
        fmt::format("--opponent: {} was trained on '{}' and must share the game, horizon and "
                    "control bounds of this run",
                    request.argument, theirs.name));
  }
  const std::optional<int> seat = info.players == two_players ? std::optional(1) : std::nullopt;
  return {[rival = run.policy, seat](const Evaluator& evaluator, const ControllerKind& kind,
                                     const Tensor& /*numbers*/) {
    return Controllers::at(kind).make(evaluator, *rival, seat);
  }};
}

struct OpponentEntry {
  const char* argument;  ///< A colon and a placeholder, if it takes one.
  PlayConditions (*read)(const OpponentRequest&);
};

using Opponents = Registry<OpponentEntry>;

[[maybe_unused]] const std::array has_opponents{
    Opponents::add("self", {"", against_itself}),
    Opponents::add("constant", {"", against_constant}),
    Opponents::add("adversarial", {"", against_adversary}),
    Opponents::add("replay", {":FILE", against_replay}),
    Opponents::add("run", {":RUN", against_run})};

}  // namespace

PlayConditions read_conditions(const std::string& opponent, const Experiment& experiment,
                               const Tensor& own_starts, at::Device device) {
  const std::string name = opponent.substr(0, opponent.find(':'));
  if (!Opponents::has(name) || (name == opponent) != (*Opponents::at(name).argument == 0)) {
    std::vector<std::string> choices = Opponents::names();
    for (std::string& choice : choices) choice += Opponents::at(choice).argument;
    throw InputError(fmt::format("--opponent cannot be '{}'. The choices are: {}", opponent,
                                 fmt::join(choices, ", ")));
  }
  PlayConditions conditions =
      Opponents::at(name).read({opponent.substr(std::min(name.size() + 1, opponent.size())),
                                experiment, own_starts, device});
  if (conditions.opponent && experiment.game->info().players == 1)
    throw InputError("--opponent: this game has one player");
  conditions.noise = experiment.evaluation.noise;
  return conditions;
}

}  // namespace emp
