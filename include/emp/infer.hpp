#pragma once

/// The parameters of `game.ranges` that explain an observed motion best.
///
///     const emp::TrainedModel model("runs/types-emp-fast-seed0");
///     for (const emp::Estimate& found : emp::infer(model, {times, states}))
///       if (found.is_identified) use(found.name, found.value);
///
/// The usual mistake is to read `value` alone. Players who never meet show nothing of their types,
/// and the value is then just the middle of the range.

#include "emp/model.hpp"

namespace emp {

struct Estimate {
  std::string name;
  double value = 0;  ///< The posterior's mean, from a uniform prior on the range.
  double lower = 0;  ///< Its central 95%.
  double upper = 0;
  bool is_identified = false;  ///< Whether that interval is under 70% of the range.
};

struct InferOptions {
  /// How far the players' controls may be from the model's, as a share of their effort.
  double model_error = 0.1;
};

/// `observed` has rising times within the horizon, and the game's own states, without the
/// parameters. NaN is a state that was not seen. Each column's noise is estimated from the data.
/// Throws InputError for fewer than five rows, and for a model without ranges.
std::vector<Estimate> infer(const TrainedModel& model, const States& observed,
                            const InferOptions& options = {});

}  // namespace emp
