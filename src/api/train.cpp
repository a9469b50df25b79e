#include "emp/train.hpp"

#include "run/device_choice.hpp"
#include "run/model_file.hpp"

namespace emp {

TrainedModel train(const Config& config, const TrainOptions& options) {
  const ScopedHooks hooks(options.hooks);
  if (options.device != "auto" && options.device != "cpu" && options.device != "cuda")
    throw InputError("the device cannot be '" + options.device +
                     "'. The choices are: auto, cpu, cuda");
  const Experiment experiment = Experiment::from(config);
  const at::Device device = training_device(options.device, experiment);
  Checkpoint checkpoint(options.checkpoint, experiment.yaml, experiment.checkpoint_seconds);
  check_game_of_checkpoint(checkpoint, experiment.yaml, options.checkpoint);
  const std::unique_ptr<Learner> learner = experiment.make_learner(checkpoint, device);
  learner->train();
  if (!options.checkpoint.empty()) checkpoint.save();
  return TrainedModel(StoredRun::of(experiment, *learner));
}

}  // namespace emp
