#include "emp/run/stored_run.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "emp/core/errors.hpp"
#include "learners/emp/networks.hpp"
#include "learners/reach/policy.hpp"
#include "run/experiment.hpp"
#include "run/model_file.hpp"

namespace emp {

StoredRun StoredRun::load(const std::filesystem::path& folder, const Experiment& experiment,
                          at::Device device) {
  if (!std::filesystem::exists(folder / "model.pt")) {
    throw InputError(
        fmt::format("{0} has no model.pt. If its training was cut short, finish it with "
                    "emp_train --resume {0}",
                    folder.string()));
  }
  const Config game = Config::parse(experiment.game->info().settings, "game");
  for (const std::string& key : game.differences(game_of_model(folder / "model.pt"))) {
    if (key.starts_with("game.ranges."))
      throw InputError(
          fmt::format("the model was trained with another '{}'. To score one value, set "
                      "that parameter itself. To change a range, use emp_train --from",
                      key));
  }
  Checkpoint none;
  const std::unique_ptr<Learner> learner = experiment.make_learner(none, device);
  const Config trained_on =
      Config::parse(load_model(folder / "model.pt", learner->tensors()), "model.pt");
  StoredRun run = of(experiment, *learner);
  run.changes = game.differences(trained_on);
  return run;
}

StoredRun StoredRun::of(const Experiment& experiment, const Learner& learner) {
  return {std::make_shared<Experiment>(experiment), experiment.game, learner.policy(),
          std::make_shared<ModelTensors>(learner.tensors())};
}

const EmpPolicy& StoredRun::epigraph_policy() const {
  const auto* with_networks = dynamic_cast<const EmpPolicy*>(policy.get());
  if (with_networks == nullptr)
    throw InputError("this needs the networks of emp or ehpinn, and the run is of " +
                     experiment->method);
  return *with_networks;
}

const ReachPolicy& StoredRun::reach_policy() const {
  const auto* with_values = dynamic_cast<const ReachPolicy*>(policy.get());
  if (with_values == nullptr)
    throw InputError(
        "a safety value or filter needs a run of the method reach, and this one is of " +
        experiment->method);
  return *with_values;
}

StoredRun StoredRun::load(const std::filesystem::path& folder, at::Device device) {
  StoredRun run = load(folder, Experiment::from(Config::read(folder / "config.yaml")), device);
  if (!run.changes.empty()) {
    throw InputError(fmt::format("{}: config.yaml and model.pt differ in {}", folder.string(),
                                 fmt::join(run.changes, ", ")));
  }
  return run;
}

}  // namespace emp
