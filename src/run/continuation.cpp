#include "run/continuation.hpp"

#include <fmt/format.h>

#include "emp/core/errors.hpp"
#include "run/model_file.hpp"

namespace emp {
namespace {

void require_model(const std::filesystem::path& run) {
  if (!exists(run / "model.pt"))
    throw InputError(
        fmt::format("--from needs a finished run, and {} has no model.pt", run.string()));
}

NamedTensors weights_of_origin(const Experiment& experiment, const ModelTensors& wanted) {
  require_model(experiment.origin);
  const std::filesystem::path file = experiment.origin / "model.pt";
  const TensorFile stored(file, "a model", model_format_version);
  const Config game = game_of_model(file);
  const Entry* name = game.find("game.name");
  if (name == nullptr || name->items != std::vector{experiment.game->info().name})
    throw InputError(fmt::format("--from: {} is a model of another game", file.string()));
  NamedTensors weights;
  for (const auto& [key, target] : wanted.weights) {
    const auto source = stored.tensors().find(key);
    if (source == stored.tensors().end() || source->second.sizes() != target.sizes()) {
      throw InputError(fmt::format(
          "--from: {} has no '{}' of this size. The method, the networks, the game's symmetry and "
          "the names in game.ranges must stay as they were",
          file.string(), key));
    }
    weights.insert(*source);
  }
  return weights;
}

}  // namespace

void continue_from(Config& config, const std::filesystem::path& run) {
  require_model(run);
  const Config earlier = Config::read(run / "config.yaml");
  for (const auto& [key, entry] : earlier.entries()) {
    const bool scales_weights =
        (key.starts_with("network.") && key != "network.backend") || key == "reach.gap_size";
    const Entry* own = config.find(key);
    if (!scales_weights || entry.items.empty()) continue;
    if (own == nullptr || own->layer < command_line_layer) {
      config.set(key + "=" + entry.items[0], "--from, that is");
    } else if (own->items != entry.items) {
      throw InputError(fmt::format("{}: the weights of --from need '{}' to stay {}", own->origin,
                                   key, entry.items[0]));
    }
  }
  config.set(fmt::format("from={:?}", canonical(run).string()), "--from, that is");
}

std::unique_ptr<Learner> start_learner(const Experiment& experiment, Checkpoint& checkpoint,
                                       at::Device device) {
  std::unique_ptr<Learner> learner = experiment.make_learner(checkpoint, device);
  if (experiment.origin.empty()) return learner;
  const ModelTensors own = learner->tensors();
  fill_from(checkpoint.remember("origin", [&] { return weights_of_origin(experiment, own); }),
            own.weights);
  return learner;
}

void check_origin(const Experiment& experiment) {
  Checkpoint none;
  if (!experiment.origin.empty()) start_learner(experiment, none, at::kCPU);
}

}  // namespace emp
