#include "emp/run/stored_run.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "emp/core/errors.hpp"
#include "emp/learners/emp/learner.hpp"
#include "emp/run/model_file.hpp"

namespace emp {

StoredRun StoredRun::load(const std::filesystem::path& folder, const Experiment& experiment,
                          at::Device device) {
  if (!std::filesystem::exists(folder / "model.pt")) {
    throw InputError(
        fmt::format("{0} has no model.pt. If its training was cut short, finish it with "
                    "emp_train --resume {0}",
                    folder.string()));
  }
  Checkpoint none;
  const std::unique_ptr<Learner> learner = experiment.make_learner(none, device);
  const Config trained_on =
      Config::parse(load_model(folder / "model.pt", learner->tensors()), "model.pt");
  StoredRun run{
      .experiment = experiment,
      .policy = learner->policy(),
      .changes = Config::parse(experiment.game->info().settings, "game").differences(trained_on)};
  if (const auto* pinn = dynamic_cast<const EmpLearner*>(learner.get()))
    run.networks = pinn->networks();
  return run;
}

const EmpNetworks& StoredRun::epigraph_networks() const {
  if (!networks)
    throw InputError("queries and export need a run of emp or ehpinn, and this one is of " +
                     experiment.method);
  return *networks;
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
