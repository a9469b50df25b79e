#include "emp/train.hpp"

#include "run/continuation.hpp"
#include "run/device_choice.hpp"
#include "run/model_file.hpp"

namespace emp {

TrainedModel train(const Config& config, const TrainOptions& options) {
  const ScopedHooks hooks(options.hooks);
  Config own = config;
  if (!options.from.empty()) continue_from(own, options.from);
  const Experiment experiment = Experiment::from(own);
  const at::Device device = training_device(options.device, experiment);
  Checkpoint checkpoint(options.checkpoint, experiment.yaml, experiment.checkpoint_seconds);
  check_game_of_checkpoint(checkpoint, experiment.yaml, options.checkpoint);
  const std::unique_ptr<Learner> learner = start_learner(experiment, checkpoint, device);
  learner->train();
  if (!options.checkpoint.empty()) checkpoint.save();
  return TrainedModel(StoredRun::of(experiment, *learner));
}

}  // namespace emp
