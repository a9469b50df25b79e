#include "emp/run/device_choice.hpp"

#include <spdlog/spdlog.h>

#include "emp/core/device.hpp"
#include "emp/core/gpu.hpp"
#include "emp/run/device_check.hpp"

namespace emp {
namespace {

/// The request for work that a GPU would slow down: only `cuda` takes it there.
std::string_view preferring_cpu(std::string_view request, std::string_view work) {
  if (request != "auto") return request;
  if (gpu_obstacle().empty())
    spdlog::info("using the CPU, because {} is too many small steps for a GPU", work);
  return "cpu";
}

}  // namespace

at::Device training_device(std::string_view request, const Experiment& experiment) {
  return choose_device(request, [&](at::Device device) {
    const EmpSettings& settings = experiment.emp;
    check_device(experiment.game, settings.network, device, settings.training.loop);
    if (!experiment.make_baseline) rehearse_training(experiment.game, settings, device);
  });
}

at::Device training_device(std::string_view request, const zero_sum::Experiment& experiment) {
  const bool solves_paths = experiment.method == "saldg" || experiment.method == "bvp";
  return choose_device(solves_paths ? preferring_cpu(request, "solving for paths") : request,
                       [&](at::Device device) {
                         check_device(*experiment.game,
                                      solves_paths ? experiment.saldg.common
                                                   : experiment.reinforcement.learner.common,
                                      device);
                       });
}

at::Device evaluation_device(std::string_view request, const Experiment& experiment) {
  return choose_device(preferring_cpu(request, "evaluation"), [&](at::Device device) {
    check_device(experiment.game, experiment.emp.network, device, experiment.emp.training.loop);
  });
}

}  // namespace emp
