#include "emp/run/stored_run.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "emp/core/errors.hpp"
#include "emp/run/device_check.hpp"
#include "emp/run/model_file.hpp"

namespace emp {

StoredRun StoredRun::load(const std::filesystem::path& folder, const Experiment& experiment,
                          at::Device device) {
  check_device(experiment.game, experiment.emp.network, device);
  const EmpNetworks networks =
      EmpNetworks::make(experiment.game, experiment.emp.network, RandomStream(Purpose::weights),
                        at::TensorOptions(device).dtype(at::kFloat));
  const Config trained_on = Config::parse(load_model(folder / "model.pt", networks), "model.pt");
  return {experiment, networks,
          Config::parse(experiment.game->info().settings, "game").differences(trained_on)};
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
