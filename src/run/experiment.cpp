#include "run/experiment.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "emp/core/errors.hpp"
#include "games/checks.hpp"
#include "solvers/equilibrium_units.hpp"

namespace emp {
namespace {

constexpr double max_steps_per_trajectory = 1e6;
constexpr double max_numbers_in_rollouts = 2e9;

/// Refuses time steps so small that a run would exhaust time or memory.
void check_time_steps(const Binder& bind, const Experiment& experiment) {
  const GameInfo& info = experiment.game->info();
  const EmpSettings& emp = experiment.learning.emp;
  const auto check = [&](std::string_view key, double step, double trajectories) {
    const double steps = info.horizon / step;
    if (steps > max_steps_per_trajectory) {
      bind.refuse(key, fmt::format("cuts the horizon into {:.3g} steps, and the limit is {:.3g}",
                                   steps, max_steps_per_trajectory));
    }
    if (const double numbers = steps * trajectories * info.outcome_size();
        numbers > max_numbers_in_rollouts) {
      bind.refuse(key, fmt::format("gives rollouts of {:.3g} numbers, and the limit is {:.3g}. Use "
                                   "a longer step or fewer trajectories",
                                   numbers, max_numbers_in_rollouts));
    }
  };
  const double jacobian_columns = info.num_states();
  check("training.integration_step", emp.training.integration_step, 0);
  check("rollouts.period", emp.rollouts.plan.period,
        emp.rollouts.plan.trajectories * jacobian_columns);
  check("refinement.grid_step", emp.refinement.plan.period,
        std::max<double>(emp.refinement.plan.trajectories * jacobian_columns,
                         emp.training.validation_starts));
  check("bvp.check_step", experiment.bvp.check_step, 0);
  check("bvp.sample_period", experiment.bvp.sample_period, experiment.evaluation.starts);
  check("evaluation.control_period", experiment.evaluation.control_period,
        experiment.evaluation.starts);
  if (info.is_receding())
    check("evaluation.horizons",
          experiment.evaluation.control_period / experiment.evaluation.horizons,
          experiment.evaluation.starts);
  check("evaluation.integration_step", experiment.evaluation.integration_step, 0);
}

Method bind_method(const Binder& bind, const RunChoices& choices, const Game& game) {
  const GameInfo& info = game.info();
  const MethodEntry& entry = Methods::at(choices.method);
  if (entry.needs_costs && !info.has_costs) {
    bind.refuse("method",
                fmt::format("is {}, which needs the game's running_cost(player, t, x, u) and "
                            "terminal_cost(player, x). Without them, use reach",
                            choices.method));
  }
  if (entry.needs_two_players && info.players != two_players) {
    std::vector<std::string> able = Methods::names();
    std::erase_if(able,
                  [](const std::string& name) { return Methods::at(name).needs_two_players; });
    bind.refuse("method",
                fmt::format("is {}, which needs two players, and this game has {}. Use {}",
                            choices.method, info.players, fmt::join(able, " or ")));
  }
  const auto reserve = [&](const std::string& section, const std::string& owner) {
    if (owner != choices.method)
      bind.reserve(section, fmt::format("is no setting of {}. Put it under methods.{}",
                                        choices.method, owner));
  };
  for (const std::string& owner : Methods::names()) reserve(owner, owner);
  for (const char* section :
       {"recipe", "anchors", "rollouts", "refinement", "residual", "losses", "control"})
    reserve(section, default_method);
  return entry.bind(bind, game, choices.is_paper());
}

/// The ground truth's solver, which keeps the game alive.
template <class Solver>
std::shared_ptr<const StartSolver> owning(const std::shared_ptr<const Game>& game,
                                          const auto&... settings) {
  const auto both = std::make_shared<std::pair<std::shared_ptr<const Game>, Solver>>(
      game, Solver(*game, settings...));
  return {both, &both->second};
}

/// Binds the section `units`, and measures those that it does not set.
Units bind_units(const Binder& bind, std::optional<Units>& measured) {
  const auto rough = make_game(Binder(bind.config()));
  bool is_solved_for = !rough->info().has_standard_units && rough->info().has_costs;
  bind("from_equilibria", is_solved_for,
       "Whether the units are measured on solved equilibria. Otherwise a rough search measures "
       "them, or the game has standard units.");
  if (!measured) {
    measured = rough->info().units;
    const bool are_all_set =
        bind.has("time") && bind.has("cost") && bind.has("has_stiff_terminal_cost");
    if (is_solved_for && !are_all_set)
      measured = units_at_equilibria(
          [&](const Units& units) { return make_game(Binder(bind.config()), units); }, *measured);
  }
  Units units = *measured;
  bind("time", units.time, positive, "The unit of time, which scales every period and step.");
  bind("cost", units.cost, positive,
       "The unit of cost, which scales the penalty, the cost network and the loss weights.");
  bind("has_stiff_terminal_cost", units.is_terminal_cost_stiff,
       "Whether the terminal cost at the starts is far above the costs of play.");
  return units;
}

Experiment resolve(const Variant& variant, std::optional<Units>& measured) {
  const Binder& bind = variant.bind;
  Experiment experiment{variant.choices,
                        make_game(bind, bind_units(bind.section("units"), measured))};
  const GameInfo& info = experiment.game->info();
  experiment.learning = bind_method(bind, experiment, *experiment.game);
  experiment.bvp = BvpSettings::defaults(info);
  experiment.bvp.parameters(bind.section("bvp"));
  experiment.ilq.step = std::min(experiment.ilq.step * info.units.time, info.units.pace / 2);
  experiment.ilq.parameters(bind.section("ilq"), info);
  if (const auto& reach = experiment.learning.reach) {
    experiment.level_set.equation = LevelSetSettings::Equation::reach;
    experiment.level_set.team = reach->team_of(reach->players.front());
    experiment.level_set.assumed = reach->assumed;
  }
  experiment.level_set.parameters(bind.section("levelset"), info);
  experiment.evaluation = EvaluationSettings::defaults(info.units);
  experiment.evaluation.parameters(bind.section("evaluation"));
  if (const Entry* origin = bind.config().find("from")) {
    if (origin->items.size() != 1) bind.refuse("from", "must be the folder of one run");
    experiment.origin = origin->items[0];
  }
  bind.keep("from");
  bind.finish();
  experiment.check_limits(bind);
  experiment.take_settings(bind);
  experiment.truth.key = bind.section("bvp").to_yaml() + bind.section("ilq").to_yaml() +
                         bind.section("units").to_yaml();
  const bool is_feedback = info.equilibrium == EquilibriumKind::feedback;
  experiment.truth.name = is_feedback ? "ilq" : "bvp";
  if (experiment.learning.reach) experiment.truth.name = "levelset";
  experiment.truth.solver = is_feedback
                                ? owning<IlqSolver>(experiment.game, experiment.ilq, experiment.bvp)
                                : owning<BvpSolver>(experiment.game, experiment.bvp);
  return experiment;
}

}  // namespace

void Experiment::check_limits(const Binder& bind) const {
  check_time_steps(bind, *this);
  if (evaluation.certify > 0 && !learning.predicts_safety)
    bind.refuse(
        "evaluation.certify",
        fmt::format(
            "asks for a certificate, which needs a prediction of safety, and {} learns none",
            method));
}

Experiment Experiment::unchecked(const Config& config) {
  if (is_zero_sum(config)) make_game(Binder(config));  // It names the right app.
  std::vector<Experiment> all;
  std::optional<Units> measured;
  for (const Variant& variant : variants_of(config, Methods::names(), default_method))
    all.push_back(resolve(variant, measured));
  return all.front();
}

Experiment Experiment::from(const Config& config) {
  Experiment experiment = unchecked(config);
  check_game(*experiment.game);
  return experiment;
}

std::unique_ptr<Learner> Experiment::make_learner(Checkpoint& checkpoint, at::Device device) const {
  return learning.make_learner(
      {game, checkpoint, static_cast<uint64_t>(seed), device, truth.solver, !origin.empty()});
}

}  // namespace emp
