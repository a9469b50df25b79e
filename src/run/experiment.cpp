#include "emp/run/experiment.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "emp/core/errors.hpp"
#include "emp/core/text.hpp"
#include "emp/games/checks.hpp"

namespace emp {
namespace {

constexpr double max_steps_a_trajectory = 1e6;
constexpr double max_numbers_in_rollouts = 2e9;

std::vector<std::string> profile_names() { return {"fast", "paper"}; }

/// Refuses time steps so small that a run would exhaust time or memory.
void check_time_steps(const Binder& bind, const Experiment& experiment) {
  const GameInfo& info = experiment.game->info();
  const EmpSettings& emp = experiment.emp;
  const auto check = [&](std::string_view key, double step, double trajectories) {
    const double steps = info.horizon / step;
    if (steps > max_steps_a_trajectory) {
      bind.refuse(key, fmt::format("cuts the horizon into {:.3g} steps, and the limit is {:.3g}",
                                   steps, max_steps_a_trajectory));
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

Experiment resolve(const Config& config, const std::string& profile) {
  const Binder bind(config.with_profile(profile));
  Experiment experiment{.profile = profile,
                        .emp = profile == "paper" ? EmpSettings::paper() : EmpSettings()};
  bind("method", experiment.method, {"emp"});
  bind("profile", experiment.profile, profile_names());
  bind("seed", experiment.seed, non_negative);
  experiment.game = make_game(bind);
  experiment.emp.parameters(bind);
  experiment.bvp.settings.parameters(bind.section("bvp"));
  experiment.evaluation.parameters(bind.section("evaluation"));
  bind.finish();
  check_time_steps(bind, experiment);
  experiment.yaml = bind.to_yaml();
  experiment.bvp.key = bind.section("bvp").to_yaml();
  return experiment;
}

}  // namespace

Experiment Experiment::from(const Config& config) {
  std::string profile = "fast";
  Binder{config}("profile", profile, profile_names());
  Experiment experiment = resolve(config, profile);
  for (const auto& [name, origin] : config.profiles()) {
    if (std::ranges::count(profile_names(), name) == 0) {
      throw InputError(fmt::format("{}: unknown key 'profiles.{}'. Did you mean 'profiles.{}'?",
                                   origin, name, nearest_name(name, profile_names())));
    }
    if (name != profile) resolve(config, name);
  }
  check_game(*experiment.game);
  return experiment;
}

}  // namespace emp
