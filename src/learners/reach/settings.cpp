#include "learners/reach/settings.hpp"

#include <numeric>

#include "emp/config/config.hpp"
#include "emp/games/batched.hpp"

namespace emp {
namespace {

/// A list of players as users count them, from 1.
void bind_players(const Binder& bind, const std::string& key, int count, std::vector<int>& players,
                  std::string_view help) {
  std::vector<double> numbers(players.size());
  std::ranges::transform(players, numbers.begin(), [](int player) { return player + 1; });
  if (const Entry* typed = bind.config().find(key)) {
    if (!typed->is_list) bind.refuse(key, "must be a list of players, such as [1, 2]");
    numbers.resize(typed->items.size());
  }
  bind(key, numbers, {1, static_cast<double>(count)}, help);
  std::ranges::sort(numbers);
  players.clear();
  for (const double number : numbers) {
    if (number != std::trunc(number) || std::ranges::count(numbers, number) > 1)
      bind.refuse(key, "must name different players, by whole numbers");
    players.push_back(static_cast<int>(number) - 1);
  }
}

Box bind_assumed_bounds(const Binder& bind, const Game& game) {
  const GameInfo& info = game.info();
  double authority = 1;
  bind("authority", authority, {.lowest = 0, .highest = 1},
       "The share of their control bounds that opponents are assumed to use, measured from their "
       "idle controls. `reach.bounds` sets the bounds of single controls instead.");
  const Tensor centre = stack_points({info.starts.centre_and_corners().front()});
  const Tensor idle = idle_controls(game, {centre.new_zeros(1), centre});
  Box box = info.controls;
  for (int j = 0; j < box.size(); ++j) {
    const std::string& name = info.control_names[j];
    const Binder own = bind.section("bounds");
    own.alias(name, shared_name(name));
    if (own.has(name)) {
      const Box typed = detail::bind_box(own, {name}, Box::cube(1, 0, 0), /*allows_points=*/true);
      if (typed.lower[0] < box.lower[j] || typed.upper[0] > box.upper[j])
        own.refuse(name, "must lie within game.controls");
      box.lower[j] = typed.lower[0];
      box.upper[j] = typed.upper[0];
    } else {
      own.forget(name);
      box.lower[j] = std::lerp(idle[0][j].item<double>(), box.lower[j], authority);
      box.upper[j] = std::lerp(idle[0][j].item<double>(), box.upper[j], authority);
    }
  }
  return box;
}

}  // namespace

ReachSettings ReachSettings::from(const Binder& bind, const Game& game) {
  const GameInfo& info = game.info();
  if (info.num_constraints() == 0)
    bind.refuse("method", "is reach, which needs a game with `constraints` and `gaps`");
  const Tensor starts = sample_box(info.starts, RandomStream(Purpose::checks), 1024);
  ReachSettings settings{
      .common = {.schedule = {.learning_rate = 4e-3, .warmup_steps = 200},
                 .loop = {.log_every = 2000}},
      .players = std::vector<int>(info.players),
      .gap_size =
          gaps(game, {starts.new_zeros(starts.size(0)), starts}).amin(1).abs().mean().item<float>(),
      .period = info.horizon / 80,
      .integration_step = std::min(info.horizon / 80, info.units.pace),
      .rate = 5 / info.horizon};
  if (!std::isnormal(settings.gap_size)) settings.gap_size = 1;
  settings.margin = settings.gap_size / 100;
  settings.common.schedule.steps = 3500 * std::clamp(info.num_states(), 4, 8);
  if (info.num_states() > 6) settings.common.shape.width *= 2;
  settings.common.parameters(bind);
  bind.forget("network.cost_scale");  // A config may set it for all the methods that have costs.

  std::ranges::iota(settings.players, 0);
  bind_players(bind, "reach.players", info.players, settings.players,
               "The players whose safety value is learned.");
  if (settings.players.empty()) bind.refuse("reach.players", "must name a player");
  bind_players(bind, "reach.allies", info.players, settings.allies,
               "Players who guard each other's gaps together. Every other player is an opponent.");
  const Binder own = bind.section("reach");
  settings.assumed = bind_assumed_bounds(own, game);
  own("gap_size", settings.gap_size, positive,
      "The mean least gap at the starts, which scales the network's output and the losses.");
  own("period", settings.period, {info.horizon / 1e4},
      "The time for which a control is held in the training's plays.");
  own("integration_step", settings.integration_step, {info.horizon / 1e6},
      "The integration step of those plays.");
  own("trajectories", settings.trajectories, {2, 1e4}, "The number of plays in a batch.");
  own("every", settings.every, some_steps,
      "The number of steps after which a new batch is played.");
  own("states", settings.states, state_count, "The number of their states that a step fits.");
  own("curriculum", settings.curriculum, fraction,
      "The share of the steps over which the plays grow to the whole horizon.");
  own("gradient_weight", settings.gradient_weight, non_negative,
      "The weight of the error of the gradient, beside the value's.");
  own("over_prediction", settings.over_prediction, positive,
      "How many times more it costs to predict too much room than too little.");
  own("margin", settings.margin, non_negative, "The safety value that the filter defends.");
  own("rate", settings.rate, positive,
      "The filter lets the safety value fall toward that margin at no more than this rate.");
  return settings;
}

std::vector<int> ReachSettings::team_of(int player) const {
  return std::ranges::contains(allies, player) ? allies : std::vector{player};
}

}  // namespace emp
