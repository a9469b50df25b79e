#include "run/opponent_option.hpp"

#include <ranges>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "emp/core/errors.hpp"
#include "emp/run/stored_run.hpp"
#include "emp/sim/opponents.hpp"
#include "io/replay_file.hpp"
#include "learners/reach/policy.hpp"

namespace emp {
namespace {

struct OpponentRequest {
  std::string argument;
  const Experiment& experiment;
  const Tensor& own_starts;
  at::Device device;
  int seat;  ///< The run's own.
};

PlayConditions against_itself(const OpponentRequest& /*request*/) { return {}; }

PlayConditions against_constant(const OpponentRequest& /*request*/) {
  return {
      [](const Evaluator& evaluator, const ControllerKind& /*kind*/, const Tensor& /*numbers*/) {
        return std::make_unique<FeedbackLaw>(constant_opponent(evaluator.game));
      }};
}

PlayConditions against_adversary(const OpponentRequest& request) {
  return {[seat = request.seat](const Evaluator& evaluator, const ControllerKind& /*kind*/,
                                const Tensor& /*numbers*/) {
    const std::shared_ptr victim =
        Controllers::at(network_alone).make(evaluator, evaluator.policy, {});
    return std::make_unique<FeedbackLaw>(
        [victim,
         adversary = adversarial_opponent(evaluator.game, *victim, evaluator.grid(), {seat})](
            const States& at) { return adversary.controls(at); });
  }};
}

PlayConditions against_replay(const OpponentRequest& request) {
  const GameInfo& info = request.experiment.game->info();
  const EvaluationSettings& settings = request.experiment.evaluation;
  const TimeGrid grid = settings.long_grid(info);
  const Replay replay =
      read_replay(request.argument, info, grid,
                  request.own_starts.defined() ? request.own_starts
                                               : settings.stream(info, settings.max_attempts()),
                  request.seat);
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
  if (theirs.name != info.name || theirs.state_names != info.state_names ||
      theirs.horizon != info.horizon || theirs.controls.lower != info.controls.lower ||
      theirs.controls.upper != info.controls.upper) {
    throw InputError(
        fmt::format("--opponent: {} was trained on '{}' and must share the game, horizon and "
                    "control bounds of this run",
                    request.argument, theirs.name));
  }
  const std::optional<int> seat =
      info.players == two_players ? std::optional(1 - request.seat) : std::nullopt;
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

void add_filter(Conditions& conditions, const std::filesystem::path& folder,
                const Experiment& experiment) {
  if (experiment.learning.reach)
    throw InputError("--filter: this run is itself one of the method reach");
  const StoredRun run = StoredRun::load(folder);
  run.reach_policy().guard(conditions.own_seat);
  std::vector<std::string> changes =
      Config::parse(experiment.game->info().settings, "game")
          .differences(Config::parse(run.game->info().settings, "game"));
  // A safety value depends on none of these.
  std::erase_if(changes, [](const std::string& key) {
    return key.starts_with("game.starts.") || key.starts_with("game.domain.") ||
           key.starts_with("game.gap_scales.") || key.starts_with("game.penalty_") ||
           key == "game.equilibrium";
  });
  if (!changes.empty()) {
    throw InputError(fmt::format("--filter: {} was trained on another game. These differ: {}",
                                 folder.string(), fmt::join(changes, ", ")));
  }
  conditions.filter = {run.policy, &run.reach_policy()};
  conditions.filter_experiment = run.experiment;
}

}  // namespace

Conditions read_conditions(const PlayOptions& options, const Experiment& experiment,
                           const Tensor& own_starts, at::Device device) {
  const std::string& opponent = options.opponent;
  const auto& reach = experiment.learning.reach;
  const int seat = options.seat.value_or(reach ? reach->players.front() : 0);
  if (seat < 0 || seat >= experiment.game->info().players)
    throw InputError(fmt::format("--seat: this game has no player {}", seat + 1));
  if (reach && experiment.evaluation.noise > 0)
    throw InputError(
        "--noise: a safety value assumes none. Give the disturbance a player of its own");
  const std::string name = opponent.substr(0, opponent.find(':'));
  if (!Opponents::has(name) || (name == opponent) != (*Opponents::at(name).argument == 0)) {
    std::vector<std::string> choices = Opponents::names();
    for (std::string& choice : choices) choice += Opponents::at(choice).argument;
    throw InputError(fmt::format("--opponent cannot be '{}'. The choices are: {}", opponent,
                                 fmt::join(choices, ", ")));
  }
  Conditions conditions{
      Opponents::at(name).read({opponent.substr(std::min(name.size() + 1, opponent.size())),
                                experiment, own_starts, device, seat})};
  conditions.own_seat = seat;
  if (!options.filter.empty()) add_filter(conditions, options.filter, experiment);
  if (conditions.opponent && experiment.game->info().players == 1)
    throw InputError("--opponent: this game has one player");
  conditions.noise = experiment.evaluation.noise;
  return conditions;
}

}  // namespace emp
