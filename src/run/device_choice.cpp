#include "run/device_choice.hpp"

#include "core/device.hpp"
#include "core/gpu.hpp"
#include "core/progress.hpp"
#include "emp/core/errors.hpp"
#include "games/source/loader.hpp"
#include "run/device_check.hpp"

namespace emp {
namespace {

/// The request for work that a GPU would slow down: only `cuda` takes it there.
std::string_view preferring_cpu(std::string_view request, std::string_view work) {
  if (request != "auto") return request;
  if (gpu_obstacle().empty())
    inform("using the CPU, because {} is too many small steps for a GPU", work);
  return "cpu";
}

}  // namespace

at::Device training_device(std::string_view request, const Experiment& experiment) {
  if (request != "auto" && request != "cpu" && request != "cuda")
    throw InputError(
        fmt::format("the device cannot be '{}'. The choices are: auto, cpu, cuda", request));
  return choose_device(request, [&](at::Device device) {
    load_device_code();
    const EmpSettings& settings = experiment.learning.emp;
    check_device(experiment.game, settings.network, device, settings.training.loop);
    if (experiment.learning.is_rehearsed) rehearse_training(experiment.game, settings, device);
  });
}

at::Device training_device(std::string_view request, const zero_sum::Experiment& experiment) {
  return choose_device(
      experiment.learning.solves_paths ? preferring_cpu(request, "solving for paths") : request,
      [&](at::Device device) {
        load_device_code();
        check_device(*experiment.game, experiment.learning.common, device);
      });
}

at::Device evaluation_device(std::string_view request, const Experiment& experiment) {
  return choose_device(preferring_cpu(request, "evaluation"), [&](at::Device device) {
    load_device_code();
    check_device(experiment.game, experiment.learning.emp.network, device,
                 experiment.learning.emp.training.loop);
  });
}

}  // namespace emp
