#include "emp/run/experiment.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "emp/games/checks.hpp"
#include "emp/learners/baselines/baselines.hpp"
#include "emp/learners/emp/learner.hpp"

namespace emp {
namespace {

constexpr double max_steps_per_trajectory = 1e6;
constexpr double max_numbers_in_rollouts = 2e9;

std::vector<std::string> method_names() { return {"emp", "epiml", "ehpinn", "eppo", "maddpg"}; }

/// Refuses time steps so small that a run would exhaust time or memory.
void check_time_steps(const Binder& bind, const Experiment& experiment) {
  const GameInfo& info = experiment.game->info();
  const EmpSettings& emp = experiment.emp;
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
  check("bvp.check_step", experiment.bvp.settings.check_step, 0);
  check("bvp.sample_period", experiment.bvp.settings.sample_period, experiment.evaluation.starts);
  check("evaluation.control_period", experiment.evaluation.control_period,
        experiment.evaluation.starts);
  check("evaluation.integration_step", experiment.evaluation.integration_step, 0);
}

template <class Settings>
Settings bind_baseline(const Binder& bind, Experiment& experiment) {
  const GameInfo& info = experiment.game->info();
  Settings settings = Settings::defaults(info.units, experiment.is_paper());
  settings.parameters(bind, info);
  experiment.make_baseline = [settings](const Setup& setup) {
    return make_learner(setup, settings);
  };
  return settings;
}

void bind_method(const Binder& bind, Experiment& experiment) {
  const std::string& method = experiment.method;
  const auto adopt_network = [&](const CommonSettings& common) {
    experiment.emp.network = {common.shape, common.backend};
    experiment.emp.training.loop = common.loop;
  };
  experiment.emp = EmpSettings::defaults(experiment.game->info().units, experiment.is_paper());
  if (const int players = experiment.game->info().players;
      players != two_players && method != "emp" && method != "ehpinn")
    bind.refuse(
        "method",
        fmt::format("is {}, which needs two players, and this game has {}. Use emp or ehpinn",
                    method, players));
  if (method == "emp") experiment.emp.parameters(bind);
  if (method == "ehpinn") experiment.emp = bind_baseline<EhpinnSettings>(bind, experiment).pinn;
  if (method == "epiml") adopt_network(bind_baseline<EpimlSettings>(bind, experiment).common);
  if (method == "eppo") adopt_network(bind_baseline<EppoSettings>(bind, experiment).common);
  if (method == "maddpg")
    adopt_network(bind_baseline<MaddpgSettings>(bind, experiment).learner.common);

  const auto reserve = [&](const std::string& section, const std::string& owner) {
    if (owner != method)
      bind.reserve(section,
                   fmt::format("is no setting of {}. Put it under methods.{}", method, owner));
  };
  for (const std::string& owner : method_names()) reserve(owner, owner);
  for (const std::string section : {"rollouts", "refinement", "residual", "losses", "control"})
    reserve(section, "emp");
}

Experiment resolve(const Variant& variant) {
  const Binder& bind = variant.bind;
  Experiment experiment{variant.choices, make_game(bind)};
  const GameInfo& info = experiment.game->info();
  bind_method(bind, experiment);
  experiment.bvp.settings = BvpSettings::defaults(info);
  experiment.bvp.settings.parameters(bind.section("bvp"));
  experiment.ilq.step = std::min(experiment.ilq.step * info.units.time, info.units.pace / 2);
  experiment.ilq.parameters(bind.section("ilq"), info);
  experiment.level_set.parameters(bind.section("levelset"), info);
  experiment.evaluation = EvaluationSettings::defaults(info.units);
  experiment.evaluation.parameters(bind.section("evaluation"));
  bind.finish();
  check_time_steps(bind, experiment);
  experiment.yaml = bind.to_yaml();
  experiment.bvp.key = bind.section("bvp").to_yaml();
  return experiment;
}

}  // namespace

Experiment Experiment::unchecked(const Config& config) {
  if (is_zero_sum(config)) make_game(Binder(config));  // It names the right app.
  std::vector<Experiment> all;
  for (const Variant& variant : variants_of(config, method_names()))
    all.push_back(resolve(variant));
  return all.front();
}

Experiment Experiment::from(const Config& config) {
  Experiment experiment = unchecked(config);
  check_game(*experiment.game);
  return experiment;
}

std::unique_ptr<Learner> Experiment::make_learner(Checkpoint& checkpoint, at::Device device) const {
  const Setup setup{game, checkpoint, static_cast<uint64_t>(seed), device};
  return make_baseline ? make_baseline(setup) : std::make_unique<EmpLearner>(setup, emp);
}

}  // namespace emp
