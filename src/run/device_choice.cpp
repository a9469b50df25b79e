#include "emp/run/device_choice.hpp"

#include "emp/core/device.hpp"
#include "emp/run/device_check.hpp"

namespace emp {

at::Device training_device(std::string_view request, const Experiment& experiment) {
  const at::Device device = choose_device(request);
  check_device(experiment.game, experiment.emp.network, device);
  return device;
}

at::Device training_device(std::string_view request, const zero_sum::Experiment& experiment) {
  const at::Device device = choose_device(request);
  check_device(*experiment.game,
               experiment.method == "saldg" ? experiment.saldg.common
                                            : experiment.reinforcement.learner.common,
               device);
  return device;
}

at::Device evaluation_device(std::string_view request, const Experiment& experiment) {
  return training_device(request, experiment);
}

}  // namespace emp
