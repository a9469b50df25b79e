#include "support/random_runs.hpp"

#include <ATen/TensorOperators.h>

#include "run/experiment.hpp"

namespace emp {

StoredRun random_run(const std::string& name, const Overrides& overrides) {
  const Experiment experiment = Experiment::from(test_config(name, overrides));
  Checkpoint none;
  const std::unique_ptr<Learner> learner = experiment.make_learner(none);
  for (int seed = 0; const auto& [key, weights] : learner->tensors().weights) {
    if (!key.ends_with("features")) weights.add_(0.02 * random_tensor(weights.sizes(), seed++));
  }
  return StoredRun::of(experiment, *learner);
}

}  // namespace emp
