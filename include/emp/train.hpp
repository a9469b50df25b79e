#pragma once

/// Training, as one call.
///
///     const emp::Config config = emp::load_config("case1", {"training.steps=5000"});
///     const emp::TrainedModel model = emp::train(config);
///     model.save("runs/mine");
///
/// The usual mistake is to trust a model that has not been scored: see `emp/evaluate.hpp`.

#include "emp/config/config.hpp"
#include "emp/core/hooks.hpp"
#include "emp/model.hpp"

namespace emp {

struct TrainOptions {
  std::string device = "auto";  ///< Or `cpu`, or `cuda`.
  /// If set, the training is saved to this file as it goes, and continues from it.
  std::filesystem::path checkpoint;
  Hooks hooks;
  std::filesystem::path from;  ///< If set, a finished run whose weights the training begins with.
};

/// Throws InputError for a fault in the config or the game, and Cancelled.
TrainedModel train(const Config& config, const TrainOptions& options = {});

}  // namespace emp
